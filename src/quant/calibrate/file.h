/* Statistics as a file. onnx-preflight-stats(5) describes the format. */
#ifndef QUANT_CALIBRATE_FILE_H
#define QUANT_CALIBRATE_FILE_H

#include "quant/calibrate/statistics.h"

enum { STATISTICS_VERSION = 1 };

Status statistics_encode(Text *bytes, const Statistics *statistics, Error *error);
/* Takes any bytes, and borrows none. Free the statistics whether or not this succeeds. */
Status statistics_decode(Statistics *statistics, Bytes bytes, Error *error);
/* The same for bytes that lack the final checksum, which would keep a fuzzer out. */
Status statistics_decode_unchecked(Statistics *statistics, Bytes bytes, Error *error);

Status statistics_write(const Statistics *statistics, const char *path, Error *error);

#endif
