#include "quant/calibrate/binning.h"

#include <math.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { SIGN_SHIFT = 31 };

static bool widen_plain(Extremes *extremes, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            return false;
        extremes->least = MIN(extremes->least, values[i]);
        extremes->greatest = MAX(extremes->greatest, values[i]);
    }
    return true;
}

static void locate_plain(uint8_t *bins, const float *values, size_t count, uint32_t top)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t level = MIN(top - magnitude_key(values[i]), LEVELS - 1U);
        bins[i] = (uint8_t)(2 * level + (float_bits(values[i]) >> SIGN_SHIFT));
    }
}

/* The compiler vectorizes this for each processor. Unrolled, it keeps the extremes in registers. */
__attribute__((always_inline)) static inline LaneExtremes scan_lanes(const float *values,
                                                                     size_t count)
{
    LaneExtremes found = {0};
    for (size_t i = 0; i < count; i += BINNING_LANES)
#pragma GCC unroll 4
        for (size_t lane = 0; lane < BINNING_LANES; lane++)
            lane_extremes_add(&found, lane, values[i + lane]);
    return found;
}

static LaneExtremes scan_plain(const float *values, size_t count)
{
    return scan_lanes(values, count);
}

const Binner plain_binner = {"plain", widen_plain, locate_plain, scan_plain};

#if defined(__x86_64__)

#define AVX2 __attribute__((target("avx2")))
#define AVX512 __attribute__((target("avx512f")))

enum { AVX2_LANES = 8 };

AVX2 static bool widen_avx2(Extremes *extremes, const float *values, size_t count)
{
    __m256 least = _mm256_set1_ps(extremes->least);
    __m256 greatest = _mm256_set1_ps(extremes->greatest);
    __m256 spoilt = _mm256_setzero_ps();
    for (size_t i = 0; i < count; i += BINNING_LANES) {
        __m256 a = _mm256_loadu_ps(values + i);
        __m256 b = _mm256_loadu_ps(values + i + AVX2_LANES);
        least = _mm256_min_ps(least, _mm256_min_ps(a, b));
        greatest = _mm256_max_ps(greatest, _mm256_max_ps(a, b));
        spoilt = _mm256_or_ps(spoilt, _mm256_cmp_ps(a, b, _CMP_UNORD_Q));
    }
    float lows[AVX2_LANES], highs[AVX2_LANES];
    _mm256_storeu_ps(lows, least);
    _mm256_storeu_ps(highs, greatest);
    for (size_t lane = 0; lane < AVX2_LANES; lane++) {
        extremes->least = MIN(extremes->least, lows[lane]);
        extremes->greatest = MAX(extremes->greatest, highs[lane]);
    }
    return !_mm256_movemask_ps(spoilt) && extremes->least > -INFINITY &&
           extremes->greatest < INFINITY;
}

AVX2 static inline __m256i bins_avx2(const float *values, __m256i top)
{
    __m256i bits = _mm256_castps_si256(_mm256_loadu_ps(values));
    __m256i magnitude = _mm256_and_si256(bits, _mm256_set1_epi32(MAGNITUDE_BITS));
    __m256i level = _mm256_sub_epi32(top, _mm256_srli_epi32(magnitude, KEY_SHIFT));
    level = _mm256_min_epu32(level, _mm256_set1_epi32(LEVELS - 1));
    return _mm256_or_si256(_mm256_slli_epi32(level, 1), _mm256_srli_epi32(bits, SIGN_SHIFT));
}

AVX2 static void locate_avx2(uint8_t *bins, const float *values, size_t count, uint32_t top)
{
    __m256i tops = _mm256_set1_epi32((int)top);
    for (size_t i = 0; i < count; i += BINNING_LANES) {
        __m256i words = _mm256_packus_epi32(bins_avx2(values + i, tops),
                                            bins_avx2(values + i + AVX2_LANES, tops));
        /* Packing works within each half, so the quarters come out of order. */
        words = _mm256_permute4x64_epi64(words, _MM_SHUFFLE(3, 1, 2, 0));
        __m128i bytes =
            _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
        memcpy(bins + i, &bytes, sizeof bytes);
    }
}

AVX512 static bool widen_avx512(Extremes *extremes, const float *values, size_t count)
{
    __m512 least = _mm512_set1_ps(extremes->least);
    __m512 greatest = _mm512_set1_ps(extremes->greatest);
    unsigned spoilt = 0;
    for (size_t i = 0; i < count; i += BINNING_LANES) {
        __m512 block = _mm512_loadu_ps(values + i);
        least = _mm512_min_ps(least, block);
        greatest = _mm512_max_ps(greatest, block);
        spoilt |= _mm512_cmp_ps_mask(block, block, _CMP_UNORD_Q);
    }
    *extremes = (Extremes){_mm512_reduce_min_ps(least), _mm512_reduce_max_ps(greatest)};
    return !spoilt && extremes->least > -INFINITY && extremes->greatest < INFINITY;
}

AVX512 static void locate_avx512(uint8_t *bins, const float *values, size_t count, uint32_t top)
{
    __m512i tops = _mm512_set1_epi32((int)top);
    for (size_t i = 0; i < count; i += BINNING_LANES) {
        __m512i bits = _mm512_loadu_si512(values + i);
        __m512i magnitude = _mm512_and_si512(bits, _mm512_set1_epi32(MAGNITUDE_BITS));
        __m512i level = _mm512_sub_epi32(tops, _mm512_srli_epi32(magnitude, KEY_SHIFT));
        level = _mm512_min_epu32(level, _mm512_set1_epi32(LEVELS - 1));
        __m128i bytes = _mm512_cvtepi32_epi8(
            _mm512_or_si512(_mm512_slli_epi32(level, 1), _mm512_srli_epi32(bits, SIGN_SHIFT)));
        memcpy(bins + i, &bytes, sizeof bytes);
    }
}

AVX2 static LaneExtremes scan_avx2(const float *values, size_t count)
{
    return scan_lanes(values, count);
}

AVX512 static LaneExtremes scan_avx512(const float *values, size_t count)
{
    return scan_lanes(values, count);
}

static const Binner avx2_binner = {"AVX2", widen_avx2, locate_avx2, scan_avx2};
static const Binner avx512_binner = {"AVX-512", widen_avx512, locate_avx512, scan_avx512};

#elif defined(__aarch64__)

enum { NEON_LANES = 4, NEON_BYTES = 2 * NEON_LANES };

/* NEON's minimum and maximum keep a NaN, so the ends tell whether there was one. */
static bool widen_neon(Extremes *extremes, const float *values, size_t count)
{
    float32x4_t least = vdupq_n_f32(extremes->least);
    float32x4_t greatest = vdupq_n_f32(extremes->greatest);
    for (size_t i = 0; i < count; i += NEON_BYTES) {
        float32x4_t a = vld1q_f32(values + i);
        float32x4_t b = vld1q_f32(values + i + NEON_LANES);
        least = vminq_f32(least, vminq_f32(a, b));
        greatest = vmaxq_f32(greatest, vmaxq_f32(a, b));
    }
    *extremes = (Extremes){vminvq_f32(least), vmaxvq_f32(greatest)};
    return extremes->least > -INFINITY && extremes->greatest < INFINITY;
}

static inline uint16x4_t bins_neon(const float *values, uint32x4_t top)
{
    uint32x4_t bits = vreinterpretq_u32_f32(vld1q_f32(values));
    uint32x4_t key = vshrq_n_u32(vandq_u32(bits, vdupq_n_u32(MAGNITUDE_BITS)), KEY_SHIFT);
    uint32x4_t level = vminq_u32(vsubq_u32(top, key), vdupq_n_u32(LEVELS - 1));
    return vmovn_u32(vorrq_u32(vshlq_n_u32(level, 1), vshrq_n_u32(bits, SIGN_SHIFT)));
}

static void locate_neon(uint8_t *bins, const float *values, size_t count, uint32_t top)
{
    uint32x4_t tops = vdupq_n_u32(top);
    for (size_t i = 0; i < count; i += NEON_BYTES) {
        uint16x8_t words =
            vcombine_u16(bins_neon(values + i, tops), bins_neon(values + i + NEON_LANES, tops));
        vst1_u8(bins + i, vmovn_u16(words));
    }
}

static const Binner neon_binner = {"NEON", widen_neon, locate_neon, scan_plain};

#endif

const Binner *binner_at(size_t index)
{
    const Binner *usable[3];
    size_t count = 0;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f"))
        usable[count++] = &avx512_binner;
    if (__builtin_cpu_supports("avx2"))
        usable[count++] = &avx2_binner;
#elif defined(__aarch64__)
    usable[count++] = &neon_binner;
#endif
    usable[count++] = &plain_binner;
    return index < count ? usable[index] : NULL;
}
