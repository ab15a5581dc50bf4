#!/bin/bash
# Usage: with_scheduler.sh slurm|condor COMMAND...
# Starts a private scheduler of one node on the loopback interface, runs the command, and stops it.
# Its programs must be on the PATH. Run it as an ordinary user: HTCondor takes no jobs from root.
set -euo pipefail
scheduler=$1
shift
state=$(mktemp -d)
port=$((20000 + RANDOM % 10000))
daemons=()

stop() {
    for ((i = ${#daemons[@]} - 1; i >= 0; i--)); do
        kill "${daemons[i]}" 2>/dev/null || true
        wait "${daemons[i]}" || true
    done
    rm -rf "$state"
}
trap stop EXIT

start() {
    "$@" >>"$state/daemons.log" 2>&1 &
    daemons+=($!)
}

await() {
    for _ in $(seq 120); do
        eval "$1" >/dev/null 2>&1 && return
        sleep 1
    done
    tail -n 20 "$state"/*.log "$state"/log/*Log >&2 || true
    echo "$scheduler did not start: $1" >&2
    exit 1
}

start_slurm() {
    local host
    host=$(hostname -s)
    # Slurm binds either to every address or to that of the machine's name.
    if getent ahostsv4 "$host" | grep -qv '^127\.'; then
        echo "$host is not a name of the loopback interface" >&2
        exit 1
    fi
    chmod 711 "$state"
    mungekey --create --keyfile "$state/munge.key"
    start munged --foreground --key-file "$state/munge.key" --socket "$state/munge.socket" \
        --pid-file "$state/munge.pid" --seed-file "$state/munge.seed"
    await "test -S $state/munge.socket"
    export SLURM_CONF=$state/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=chorus
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$state/munge.socket,cred_expire=5
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
MailProg=/bin/true
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=2
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8192
PartitionName=main Nodes=ALL Default=YES State=UP
END
    mkdir "$state/controller" "$state/node"
    start slurmctld -D
    start slurmd -D
    await "sinfo --noheader | grep idle"
}

start_condor() {
    export CONDOR_CONFIG=$state/condor_config
    mkdir "$state"/{log,spool,execute,lock,run}
    cat >"$CONDOR_CONFIG" <<END
RELEASE_DIR = $(dirname "$(dirname "$(command -v condor_master)")")
LIBEXEC = \$(RELEASE_DIR)/libexec/condor
LOCAL_DIR = $state
LOCK = $state/lock
RUN = $state/run
NETWORK_INTERFACE = 127.0.0.1
BIND_ALL_INTERFACES = False
ENABLE_IPV6 = False
USE_SHARED_PORT = False
CONDOR_HOST = 127.0.0.1
COLLECTOR_HOST = 127.0.0.1:$port
DAEMON_LIST = MASTER COLLECTOR NEGOTIATOR SCHEDD STARTD
SEC_DEFAULT_AUTHENTICATION = REQUIRED
SEC_DEFAULT_AUTHENTICATION_METHODS = FS
ALLOW_READ = $(id -un)@*
ALLOW_WRITE = \$(ALLOW_READ) condor@*
ALLOW_DAEMON = \$(ALLOW_WRITE)
ALLOW_NEGOTIATOR = \$(ALLOW_WRITE)
ALLOW_ADMINISTRATOR = \$(ALLOW_WRITE)
MAIL = /bin/true
RUNBENCHMARKS = False
STARTD_DETECT_GPUS =
MOUNT_UNDER_SCRATCH =
NUM_CPUS = 2
MEMORY = 8192
NEGOTIATOR_INTERVAL = 2
NEGOTIATOR_CYCLE_DELAY = 1
UPDATE_INTERVAL = 2
SCHEDD_INTERVAL = 2
DAGMAN_USER_LOG_SCAN_INTERVAL = 1
END
    start condor_master -f
    await "condor_status -startd -af Name | grep . && condor_q"
}

"start_$scheduler"
"$@"
