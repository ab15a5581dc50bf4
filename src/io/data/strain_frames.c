/* Strain in GWF frame files, through the Virgo frame library. */
#include <FrameL.h>
#include <errno.h>
#include <glib.h>
#include <string.h>

#include "base/names.h"
#include "io/data/frame_vector.h"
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

/* One frame of a file, which is open both to the library and to us. */
typedef struct {
    FrFile *file;
    FILE *bytes;
    int index;
    double start_time, duration_s;
} Frame;

static bool find_vector(const Frame *frame, const char *channel, FrameVector *vector) {
    const FrTOCts *entry = frame->file->toc->proc;
    while (entry && strcmp(entry->name, channel) != 0) {
        entry = entry->next;
    }
    return entry && entry->position[frame->index] > 0 &&
           frame_vector_find(frame->bytes, (long)entry->position[frame->index], channel, vector);
}

static bool read_whole(Stretch *stretch, const Frame *frame, ChorusError *error) {
    FrVect *vector =
        FrFileIGetVectD(frame->file, stretch->channel, frame->start_time, frame->duration_s);
    if (!vector) {
        return refuse_channel(frame->file->toc, stretch->channel, error);
    }
    Share share = {0};
    const bool done = stretch_share(stretch, vector->GTime + vector->startX[0], 1 / vector->dx[0],
                                    (long)vector->nData, &share, error);
    if (share.count > 0) {
        memcpy(share.samples, vector->dataD + share.first, share.count * sizeof(double));
    }
    FrVectFree(vector);
    return done;
}

static bool read_frame(Stretch *stretch, const Frame *frame, ChorusError *error) {
    if (!stretch->channel) {
        return refuse_channel(frame->file->toc, NULL, error);
    }
    FrameVector vector;
    if (!find_vector(frame, stretch->channel, &vector)) {
        return read_whole(stretch, frame, error);
    }
    Share share = {0};
    return stretch_share(stretch, frame->start_time + vector.offset_s, 1 / vector.step_s,
                         vector.count, &share, error) &&
           (frame_vector_read(frame->bytes, &vector, share) ||
            bad_input(error, "the channel %s is damaged", stretch->channel));
}

/* A frame at a time, since the library would fill a gap between frames with made-up values. */
static bool read_frames(Stretch *stretch, FrFile *file, FILE *bytes, ChorusError *error) {
    const FrTOC *contents = FrTOCReadFull(file);
    if (!contents) {
        return bad_input(error, "it is not a frame file, or it is cut short");
    }
    file->chkSumFrFlag = FR_YES;
    for (int i = 0; i < contents->nFrame; i++) {
        const Frame frame = {file, bytes, i, contents->GTimeS[i] + 1e-9 * contents->GTimeN[i],
                             contents->dt[i]};
        const bool overlaps = frame.start_time < stretch->start_time + stretch->duration_s &&
                              frame.start_time + frame.duration_s > stretch->start_time;
        if (overlaps && !read_frame(stretch, &frame, error)) {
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
    FILE *bytes = fopen(path, "rb");
    const bool done = bytes ? read_frames(stretch, file, bytes, error)
                            : bad_input(error, "%s", g_strerror(errno));
    g_clear_pointer(&bytes, fclose);
    FrFileIEnd(file);
    return done;
}
