/* The layout is that of LIGO-T970130, section 4.3. */
#include "io/data/frame_vector.h"

#include <FrameL.h>
#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

enum { VERSION = 8, VERSION_AT = 5, BYTE_ORDER_AT = 12, BYTE_ORDER_MARK = 0x1234 };
enum { LAST_DICTIONARY_CLASS = 2, CRC_CHECKSUM = 1, LITTLE_ENDIAN_GZIP = 257 };
enum { COMMON_SIZE = 14, POINTER_SIZE = 6, CHUNK = 1U << 16U };

#define READ(file, field) (fread(&(field), sizeof(field), 1, file) == 1)

/* What every record begins with. */
typedef struct {
    long at;
    int64_t size;
    uint8_t checksum_type, class;
} Record;

static bool seek(FILE *file, long position) {
    return fseek(file, position, SEEK_SET) == 0;
}

static bool is_of_our_kind(FILE *file) {
    uint8_t version = 0;
    uint16_t mark = 0;
    return seek(file, VERSION_AT) && READ(file, version) && version == VERSION &&
           seek(file, BYTE_ORDER_AT) && READ(file, mark) && mark == BYTE_ORDER_MARK;
}

/* The first from that place that is not of the file's dictionary. It leaves the file at its name.
 */
static bool next_record(FILE *file, long position, Record *record) {
    for (record->at = position;; record->at += record->size) {
        if (!seek(file, record->at) || !READ(file, record->size) ||
            !READ(file, record->checksum_type) || !READ(file, record->class) ||
            record->size < COMMON_SIZE || record->size > LONG_MAX - record->at) {
            return false;
        }
        if (record->class > LAST_DICTIONARY_CLASS) {
            return seek(file, record->at + COMMON_SIZE);
        }
    }
}

/* `wanted` is NULL to pass over any text. */
static bool read_text(FILE *file, const char *wanted) {
    uint16_t size = 0;
    if (!READ(file, size)) {
        return false;
    }
    g_autofree char *text = g_malloc0(size + 1);
    return fread(text, 1, size, file) == size && (!wanted || strcmp(text, wanted) == 0);
}

static bool starts_with_its_frame(FILE *file, const char *channel) {
    uint16_t types[2];
    double time_offset_s = 0;
    return read_text(file, channel) && read_text(file, NULL) && READ(file, types) &&
           READ(file, time_offset_s) && time_offset_s == 0;
}

/* After the block: its one axis, two units, and no further vector, which would mark bad samples. */
static bool read_axis(FILE *file, FrameVector *vector) {
    static const char NO_POINTER[POINTER_SIZE] = {0};
    uint32_t dimensions = 0;
    uint64_t length = 0;
    char next[POINTER_SIZE];
    return seek(file, vector->data_at + vector->data_size) && READ(file, dimensions) &&
           dimensions == 1 && READ(file, length) && READ(file, vector->step_s) &&
           READ(file, vector->offset_s) && read_text(file, NULL) && read_text(file, NULL) &&
           READ(file, next) && memcmp(next, NO_POINTER, sizeof next) == 0;
}

bool frame_vector_find(FILE *file, long position, const char *channel, FrameVector *vector) {
    Record record;
    uint16_t compression = 0;
    uint16_t type = 0;
    int64_t count = 0;
    int64_t size = 0;
    if (!is_of_our_kind(file) || !next_record(file, position, &record) ||
        !starts_with_its_frame(file, channel) ||
        !next_record(file, record.at + record.size, &record) || !read_text(file, channel) ||
        !READ(file, compression) || !READ(file, type) || !READ(file, count) || !READ(file, size)) {
        return false;
    }
    *vector = (FrameVector){.record_at = record.at,
                            .data_at = ftell(file),
                            .record_size = record.size,
                            .data_size = size,
                            .count = count};
    return record.checksum_type == CRC_CHECKSUM && compression == LITTLE_ENDIAN_GZIP &&
           type == FR_VECT_8R && count > 0 && size > 0 &&
           size < record.size - (vector->data_at - record.at) && read_axis(file, vector);
}

static bool checksum_holds(FILE *file, const FrameVector *vector, char *chunk) {
    uint32_t stored = 0;
    unsigned sum = 0;
    const long size = vector->record_size - (long)sizeof stored;
    bool done = seek(file, vector->record_at);
    for (long left = size; done && left > 0; left -= CHUNK) {
        done = fread(chunk, MIN(left, CHUNK), 1, file) == 1;
        FrCksumGnu(chunk, MIN(left, CHUNK), &sum);
    }
    FrCksumGnu(NULL, size, &sum);
    return done && READ(file, stored) && stored == sum;
}

static bool inflate_next(FILE *file, z_stream *stream, char *chunk, void *bytes, long size) {
    stream->next_out = bytes;
    stream->avail_out = (uInt)size;
    for (int status = Z_OK; status == Z_OK && stream->avail_out > 0;) {
        if (stream->avail_in == 0) {
            stream->next_in = (Bytef *)chunk;
            stream->avail_in = (uInt)fread(chunk, 1, CHUNK, file);
        }
        status = inflate(stream, Z_NO_FLUSH);
    }
    return stream->avail_out == 0;
}

bool frame_vector_read(FILE *file, const FrameVector *vector, Share share) {
    const long width = sizeof *share.samples;
    g_autofree char *chunk = g_malloc(CHUNK);
    g_autofree char *unwanted = g_malloc(CHUNK);
    z_stream stream = {0};
    bool done = checksum_holds(file, vector, chunk) && seek(file, vector->data_at) &&
                inflateInit(&stream) == Z_OK;
    for (long left = share.first * width; done && left > 0; left -= CHUNK) {
        done = inflate_next(file, &stream, chunk, unwanted, MIN(left, CHUNK));
    }
    done = done && inflate_next(file, &stream, chunk, share.samples, share.count * width);
    inflateEnd(&stream);
    return done;
}
