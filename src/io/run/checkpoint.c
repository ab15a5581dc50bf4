#include "io/run/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <lal/LALSimulationVCSInfo.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

/* The file is a Header, and then for each entry a Record and its bytes. */
static const char TITLE[24] = "chorus checkpoint 1\n";

typedef struct {
    char title[sizeof TITLE];
    Seeds seeds;
} Header;

typedef struct {
    uint64_t key, size, crc;
} Record;

typedef struct {
    Record record;
    off_t offset; /* of its bytes */
} Entry;

struct Checkpoint {
    char *path;
    int file;
    off_t end;
    Random identity; /* of the analysis; every key is a branch of it */
    GHashTable *entries;
};

static char *path_of(const char *outdir, const char *label) {
    g_autofree char *name = g_strconcat(label, ".checkpoint", NULL);
    return g_build_filename(outdir, name, NULL);
}

static bool read_at(int file, void *bytes, size_t size, off_t offset) {
    return pread(file, bytes, size, offset) == (ssize_t)size;
}

static bool write_at(int file, const void *bytes, size_t size, off_t offset) {
    return pwrite(file, bytes, size, offset) == (ssize_t)size;
}

static bool read_header(int file, Header *header) {
    return read_at(file, header, sizeof *header, 0) &&
           memcmp(header->title, TITLE, sizeof TITLE) == 0;
}

Seeds checkpoint_seeds(const char *outdir, const char *label) {
    g_autofree char *path = path_of(outdir, label);
    g_autofd int file = open(path, O_RDONLY | O_CLOEXEC);
    Header header;
    return file >= 0 && read_header(file, &header) ? header.seeds : (Seeds){0};
}

static Random identity_of(const Job *job) {
    const Analysis *analysis = &job->analysis;
    const Network *network = &analysis->network;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *settings = run_analysis_checksum(job);
    g_autofree char *text =
        g_strjoin(" ", settings, CHORUS_VERSION, lalSimulationVCSInfo.version, NULL);
    g_checksum_update(sum, (const guchar *)text, -1);
    for (int d = 0; d < network->count; d++) {
        const Detector *detector = &network->detectors[d];
        g_checksum_update(sum, (const guchar *)detector->strain,
                          (gssize)(network->end_bin * sizeof *detector->strain));
        g_checksum_update(sum, (const guchar *)detector->inverse_psd,
                          (gssize)(network->end_bin * sizeof *detector->inverse_psd));
        const Calibration *calibration = &detector->calibration;
        g_checksum_update(sum, (const guchar *)calibration->mean, sizeof calibration->mean);
        g_checksum_update(sum, (const guchar *)calibration->sigma, sizeof calibration->sigma);
    }
    uint64_t digest[4];
    gsize size = sizeof digest;
    g_checksum_get_digest(sum, (guint8 *)digest, &size);
    return random_branch((Random){digest[0]}, analysis->seed);
}

/* An entry that a kill or a full disk cut short ends the list, and is cut off. */
static bool index_entries(Checkpoint *checkpoint, off_t length) {
    Entry entry;
    checkpoint->end = sizeof(Header);
    while (read_at(checkpoint->file, &entry.record, sizeof entry.record, checkpoint->end)) {
        entry.offset = checkpoint->end + (off_t)sizeof entry.record;
        if (entry.record.size > (uint64_t)(length - entry.offset)) {
            break;
        }
        Entry *kept = g_memdup2(&entry, sizeof entry);
        g_hash_table_replace(checkpoint->entries, &kept->record.key, kept);
        checkpoint->end = entry.offset + (off_t)entry.record.size;
    }
    return ftruncate(checkpoint->file, checkpoint->end) == 0;
}

static bool start(Checkpoint *checkpoint, const Job *job, ChorusError *error) {
    const int file = checkpoint->file = open(checkpoint->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) {
        return bad_input(error, "%s: %s", checkpoint->path, g_strerror(errno));
    }
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return bad_input(error,
                         "another run is using %s; wait for it, or choose another label or outdir",
                         checkpoint->path);
    }
    const off_t length = lseek(file, 0, SEEK_END);
    Header header;
    if (length > 0 && !read_header(file, &header)) {
        return bad_input(error, "%s is not a checkpoint of this program; move it away",
                         checkpoint->path);
    }
    header.seeds = (Seeds){job->analysis.seed, job->generation_seed};
    memcpy(header.title, TITLE, sizeof TITLE);
    return (write_at(file, &header, sizeof header, 0) && index_entries(checkpoint, length)) ||
           failure(error, "%s: %s", checkpoint->path, g_strerror(errno));
}

Checkpoint *checkpoint_open(const Job *job, ChorusError *error) {
    Checkpoint *checkpoint = g_new(Checkpoint, 1);
    *checkpoint =
        (Checkpoint){.path = path_of(job->outdir, job->label),
                     .identity = identity_of(job),
                     .entries = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free)};
    if (!start(checkpoint, job, error)) {
        checkpoint_close(checkpoint, false);
        return NULL;
    }
    return checkpoint;
}

static bool recall(void *context, uint64_t key, void *bytes, size_t size) {
    const Checkpoint *checkpoint = context;
    key = random_branch(checkpoint->identity, key).state;
    const Entry *entry = g_hash_table_lookup(checkpoint->entries, &key);
    if (!entry || entry->record.size != size) {
        return false;
    }
    g_autofree Bytef *found = g_malloc(size + 1);
    if (!read_at(checkpoint->file, found, size, entry->offset) ||
        crc32_z(0, found, size) != entry->record.crc) {
        return false;
    }
    memcpy(bytes, found, size);
    return true;
}

/* What does not fit on the disk is not kept. The run goes on, and may yet write its results. */
static void keep(void *context, uint64_t key, const void *bytes, size_t size) {
    Checkpoint *checkpoint = context;
    const Record record = {random_branch(checkpoint->identity, key).state, size,
                           crc32_z(0, bytes, size)};
    const off_t offset = checkpoint->end + (off_t)sizeof record;
    if (write_at(checkpoint->file, &record, sizeof record, checkpoint->end) &&
        write_at(checkpoint->file, bytes, size, offset)) {
        checkpoint->end = offset + (off_t)size;
    }
}

Store checkpoint_store(Checkpoint *checkpoint) {
    return (Store){recall, keep, checkpoint};
}

void checkpoint_close(Checkpoint *checkpoint, bool finished) {
    if (finished) {
        g_unlink(checkpoint->path);
    }
    g_clear_fd(&checkpoint->file, NULL);
    g_hash_table_unref(checkpoint->entries);
    g_free(checkpoint->path);
    g_free(checkpoint);
}
