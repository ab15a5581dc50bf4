"""How the Makefile creates its environment, with stand-ins for the installers and for curl."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
INSTALLER = '#!/bin/sh\nmkdir "$5"\necho "$0 $7" >> installed\n'


class Checkout:
    """A copy of the set-up, on a machine that has only basic tools."""

    def __init__(self, folder):
        self.folder = folder
        self.tools = folder / "tools"
        self.tools.mkdir()
        for tool in (
            "make",
            "test",
            "uname",
            "dirname",
            "mkdir",
            "chmod",
            "cp",
            "mv",
            "rm",
            "touch",
        ):
            (self.tools / tool).symlink_to(shutil.which(tool))
        for name in ("Makefile", "environment.yml"):
            shutil.copy(ROOT / name, folder)
        shutil.copytree(ROOT / "environments", folder / "environments")

    def add_tool(self, name, script):
        (self.tools / name).write_text(script)
        (self.tools / name).chmod(0o755)

    def make(self, *arguments):
        return subprocess.run(
            ["make", *arguments],
            cwd=self.folder,
            env={"PATH": str(self.tools)},
            capture_output=True,
            text=True,
            check=False,
        )

    def installations(self):
        return (self.folder / "installed").read_text().splitlines()


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


@pytest.mark.parametrize("installer", ["micromamba", "mamba", "conda"])
def test_an_installer_at_hand_creates_the_environment_once(checkout, installer):
    checkout.add_tool(installer, INSTALLER)
    for _ in range(2):
        assert checkout.make(".env/ready").returncode == 0
    assert checkout.installations() == [f"{checkout.tools / installer} environment.yml"]


def test_micromamba_is_downloaded_into_the_checkout(checkout):
    checkout.add_tool("release", INSTALLER)
    checkout.add_tool("curl", '#!/bin/sh\ncp tools/release "$6"\necho "$7" > url\n')
    assert checkout.make(".env/ready").returncode == 0
    assert (checkout.folder / "url").read_text().startswith("https://github.com/mamba-org/")
    micromamba = checkout.folder / ".micromamba/bin/micromamba"
    assert checkout.installations() == [f"{micromamba} environment.yml"]


def test_a_failed_download_says_what_to_do(checkout):
    checkout.add_tool("curl", "#!/bin/sh\nexit 6\n")
    result = checkout.make(".env/ready")
    assert result.returncode != 0
    assert "Install micromamba, mamba or conda" in result.stderr


def test_a_linked_environment_is_left_alone(checkout):
    checkout.add_tool("micromamba", INSTALLER)
    elsewhere = checkout.folder / "elsewhere"
    elsewhere.mkdir()
    (checkout.folder / ".env").symlink_to(elsewhere)
    assert "create.sh" not in checkout.make("--dry-run").stdout
    assert checkout.make(".env/ready").returncode == 0
    assert (checkout.folder / ".env").is_symlink()
    assert not any(elsewhere.iterdir())
