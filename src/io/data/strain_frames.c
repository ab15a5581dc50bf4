/* Strain in GWF frame files, through the Virgo frame library. */
#include <FrameL.h>
#include <glib.h>
#include <string.h>

#include "base/names.h"
#include "io/data/stretch.h"

static bool refuse_channel(const FrTOC *contents, const char *channel, ChorusError *error) {
    g_autoptr(GString) names = g_string_new(NULL);
    const FrTOCts *const kinds[] = {contents->proc, contents->adc, contents->sim};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        for (const FrTOCts *entry = kinds[i]; entry; entry = entry->next) {
            list_name(names, entry->name);
        }
    }
    if (!channel) {
        return bad_input(error, "channel-dict must name one of its channels: %.400s", names->str);
    }
    return bad_input(error, "the channel %s is absent or damaged; the file lists %.400s", channel,
                     names->str);
}

static bool take_share(Stretch *stretch, const FrVect *vector, ChorusError *error) {
    Share share = {0};
    if (!stretch_share(stretch, vector->GTime + vector->startX[0], 1 / vector->dx[0],
                       (long)vector->nData, &share, error)) {
        return false;
    }
    if (share.count > 0) {
        memcpy(share.samples, vector->dataD + share.first, share.count * sizeof(double));
    }
    return true;
}

/* A frame at a time, since the library would fill a gap between frames with made-up values. */
static bool read_frames(Stretch *stretch, FrFile *file, ChorusError *error) {
    const FrTOC *contents = FrTOCReadFull(file);
    if (!contents) {
        return bad_input(error, "it is not a frame file, or it is cut short");
    }
    file->chkSumFrFlag = FR_YES;
    for (int i = 0; i < contents->nFrame; i++) {
        const double start_time = contents->GTimeS[i] + 1e-9 * contents->GTimeN[i];
        const double duration_s = contents->dt[i];
        if (start_time >= stretch->start_time + stretch->duration_s ||
            start_time + duration_s <= stretch->start_time) {
            continue;
        }
        FrVect *vector = stretch->channel
                             ? FrFileIGetVectD(file, stretch->channel, start_time, duration_s)
                             : NULL;
        if (!vector) {
            return refuse_channel(contents, stretch->channel, error);
        }
        const bool done = take_share(stretch, vector, error);
        FrVectFree(vector);
        if (!done) {
            return false;
        }
    }
    return true;
}

bool stretch_read_frames(Stretch *stretch, const char *path, ChorusError *error) {
    /* FrFileINew() would take a path with spaces for a list of paths. */
    FrIO *stream = FrIOOpenR((char *)path);
    FrFile *file = stream ? FrFileINewFd(stream) : NULL;
    if (!file) {
        return bad_input(error, "it is not a frame file");
    }
    const bool done = read_frames(stretch, file, error);
    FrFileIEnd(file);
    return done;
}
