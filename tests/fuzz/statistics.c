#include "quant/calibrate/file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    Statistics statistics = {0};
    /* A file ends in a checksum, which no mutation could keep right. */
    Bytes body = {data, size - MIN(size, DIGEST_SIZE)};
    if (statistics_decode_unchecked(&statistics, body, &error) == STATUS_OK) {
        Text bytes = {0};
        statistics_encode(&bytes, &statistics, &error);
        text_free(&bytes);
    }
    statistics_free(&statistics);
    return 0;
}
