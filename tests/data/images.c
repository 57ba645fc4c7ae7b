#include <png.h>
#include <stdlib.h>

#include "data/image/resize.h"
#include "tests/data/files.h"

enum { BLOCK = 8, JPEG_SLACK = 2 };

/* Blocks that are named by letters, each with a colour of its own; rows end at '/'. */
static Image blocks(const char *letters, bool is_grey)
{
    size_t columns = strcspn(letters, "/"), rows = (strlen(letters) + 1) / (columns + 1);
    Image image = solid_image(columns * BLOCK, rows * BLOCK, 0, 0, 0);
    for (size_t i = 0; i < image.width * image.height; i++) {
        int number =
            letters[i / image.width / BLOCK * (columns + 1) + i % image.width / BLOCK] - 'a';
        for (int c = 0; c < RGB_CHANNELS; c++)
            image.pixels[i * RGB_CHANNELS + c] =
                (uint8_t)(20 + 40 * number + (is_grey ? 0 : 90 * c));
    }
    return image;
}

static void assert_decodes(Bytes file, const Image *expected, int slack)
{
    Image image;
    assert_ok(image_check(file, &test_error));
    assert_ok(image_decode(&image, &test_arena, file, &test_error));
    ck_assert_uint_eq(image.width, expected->width);
    ck_assert_uint_eq(image.height, expected->height);
    int worst = 0;
    for (size_t i = 0; i < image.width * image.height * RGB_CHANNELS; i++)
        worst = MAX(worst, abs(image.pixels[i] - expected->pixels[i]));
    ck_assert_int_le(worst, slack);
}

START_TEST(every_kind_of_jpeg_gives_the_same_pixels)
{
    Image image = blocks("abc/def", _i == JPEG_GREY);
    assert_decodes(make_jpeg(&image, (JpegKind)_i, 0), &image, JPEG_SLACK);
}
END_TEST

static const struct {
    int colour_type, depth;
} png_kinds[] = {
    {PNG_COLOR_TYPE_RGB, 8},   {PNG_COLOR_TYPE_RGB, 16},    {PNG_COLOR_TYPE_RGBA, 8},
    {PNG_COLOR_TYPE_RGBA, 16}, {PNG_COLOR_TYPE_GRAY, 8},    {PNG_COLOR_TYPE_GRAY, 16},
    {PNG_COLOR_TYPE_GA, 8},    {PNG_COLOR_TYPE_PALETTE, 8}, {PNG_COLOR_TYPE_PALETTE, 4},
};

START_TEST(every_kind_of_png_gives_the_same_pixels)
{
    Image image = blocks("abc/def", !(png_kinds[_i].colour_type & PNG_COLOR_MASK_COLOR));
    for (int interlace = 0; interlace < 2; interlace++)
        assert_decodes(
            make_png(&image, png_kinds[_i].colour_type, png_kinds[_i].depth, interlace, 0), &image,
            0);
}
END_TEST

START_TEST(inks_are_inverted_without_adobes_marker_too)
{
    Image image = blocks("abc/def", false);
    Bytes file = make_jpeg(&image, JPEG_CMYK, 0);
    *(char *)memmem(file.data, file.size, "Adobe", 5) = 'X';
    assert_decodes(file, &image, JPEG_SLACK);
}
END_TEST

START_TEST(every_kind_of_tiff_gives_the_same_pixels)
{
    Image image = blocks("abc/def", _i == TIFF_GREY);
    Bytes file = make_tiff(&image, (TiffKind)_i, 1);
    /* Its alpha is 100, under which OpenCV reads 200 as 78. */
    for (size_t i = 0; _i == TIFF_PACKED_ALPHA && i < image.width * image.height * RGB_CHANNELS;
         i++)
        image.pixels[i] = (uint8_t)((image.pixels[i] * 100 + 127) / 255);
    assert_decodes(file, &image, 0);
}
END_TEST

START_TEST(bmp_and_webp_give_the_same_pixels)
{
    Image image = blocks("abc/def", false), narrow = solid_image(3, 2, 1, 2, 3);
    assert_decodes(make_webp(&image, 0), &image, 0);
    assert_decodes(make_bmp(&image, 24, false), &image, 0);
    assert_decodes(make_bmp(&image, 24, true), &image, 0);
    assert_decodes(make_bmp(&image, 32, false), &image, 0);
    assert_decodes(make_bmp(&narrow, 24, false), &narrow, 0);
}
END_TEST

START_TEST(the_oldest_bmp_is_read_only_without_a_palette)
{
    /* One pixel each. */
    Image expected = solid_image(1, 1, 3, 2, 1);
    assert_decodes(TEXT("BM\0\0\0\0\0\0\0\0\x1a\0\0\0\x0c\0\0\0\1\0\1\0\1\0\x18\0"
                        "\1\2\3\0"),
                   &expected, 0);
    Bytes indexed = TEXT("BM\0\0\0\0\0\0\0\0\x20\0\0\0\x0c\0\0\0\1\0\1\0\1\0\1\0"
                         "\1\2\3\4\5\6\0\0\0\0");
    assert_fails(image_check(indexed, &test_error), "with a palette are not supported");
}
END_TEST

/* How a camera stores "abc/def" under each orientation; 9 is no valid one. */
static const char *const stored[] = {
    [1] = "abc/def",  [2] = "cba/fed",  [3] = "fed/cba",  [4] = "def/abc", [5] = "ad/be/cf",
    [6] = "cf/be/ad", [7] = "fc/eb/da", [8] = "da/eb/fc", [9] = "abc/def",
};

START_TEST(exif_turns_an_image_upright)
{
    Image upright = blocks("abc/def", false), image = blocks(stored[_i], false);
    assert_decodes(make_jpeg(&image, JPEG_PLAIN, _i), &upright, JPEG_SLACK);
    assert_decodes(make_png(&image, PNG_COLOR_TYPE_RGB, 8, false, _i), &upright, 0);
    assert_decodes(make_webp(&image, _i), &upright, 0);
    assert_decodes(make_tiff(&image, TIFF_PLAIN, _i), &upright, 0);
}
END_TEST

static Bytes file_of_format(int format)
{
    Image image = blocks("abc/def", false);
    const Bytes files[] = {make_jpeg(&image, JPEG_PLAIN, 6),
                           make_png(&image, PNG_COLOR_TYPE_RGB, 8, false, 0), make_webp(&image, 6),
                           make_bmp(&image, 24, false), make_tiff(&image, TIFF_PACKED_ALPHA, 6)};
    return files[format];
}

START_TEST(a_file_cut_anywhere_is_refused)
{
    enum { PNG_CHECKSUM_SIZE = 4 };
    Bytes file = file_of_format(_i);
    for (size_t size = 0; size < file.size - PNG_CHECKSUM_SIZE; size++) {
        Bytes cut = {arena_copy(&test_arena, file.data, size, 1), size};
        ck_assert_int_eq(image_check(cut, &test_error), STATUS_INVALID);
    }
}
END_TEST

START_TEST(a_changed_byte_gives_an_image_or_an_error)
{
    Bytes file = file_of_format(_i);
    for (size_t i = 0; i < MIN(file.size, 1000); i++) {
        Arena arena = {0};
        Image image;
        ((uint8_t *)file.data)[i] ^= 0xA5;
        Status status = image_decode(&image, &arena, file, &test_error);
        ((uint8_t *)file.data)[i] ^= 0xA5;
        arena_free(&arena);
        ck_assert(status == STATUS_OK || status == STATUS_INVALID);
    }
}
END_TEST

static Bytes jpeg_claiming(uint16_t side)
{
    Bytes file = file_of_format(0);
    uint8_t *frame = memmem(file.data, file.size, "\xff\xc0", 2);
    memcpy(frame + 5, (uint8_t[]){side >> 8, side & 0xFF, side >> 8, side & 0xFF}, 4);
    return file;
}

START_TEST(a_lying_header_is_refused_before_any_allocation)
{
    Arena arena = {0};
    Image image;
    assert_fails(image_decode(&image, &arena, jpeg_claiming(60000), &test_error),
                 "over the limit of 256 megapixels");
    assert_fails(image_decode(&image, &arena, jpeg_claiming(15000), &test_error), "cut off");
    Bytes bitmap = file_of_format(3);
    memcpy((uint8_t *)bitmap.data + 18, "\xff\xff\xff\x7f\xff\xff\xff\x7f", 8);
    assert_fails(image_decode(&image, &arena, bitmap, &test_error), "256 megapixels");
    ck_assert_uint_eq(arena.total, 0);
}
END_TEST

static const char *resized_row(size_t width, bool antialias)
{
    Image row = solid_image(4, 1, 0, 0, 0), canvas = solid_image(width, 1, 0, 0, 0);
    for (size_t x = 0; x < row.width; x++)
        row.pixels[x * RGB_CHANNELS] = (uint8_t[]){0, 100, 200, 40}[x];
    assert_ok(
        image_paste(&canvas, &row, (Rectangle){0, 0, (float)width, 1}, antialias, &test_error));
    Text text = {0};
    for (size_t x = 0; x < width; x++)
        text_printf(&text, "%d ", canvas.pixels[x * RGB_CHANNELS]);
    return text_finish(&text, &test_arena);
}

START_TEST(resizing_is_bilinear)
{
    ck_assert_str_eq(resized_row(8, false), "0 25 75 125 175 160 80 40 ");
    ck_assert_str_eq(resized_row(8, true), "0 25 75 125 175 160 80 40 ");
    ck_assert_str_eq(resized_row(2, false), "50 120 ");
    ck_assert_str_eq(resized_row(2, true), "71 117 ");
}
END_TEST

START_TEST(an_encoded_jpeg_decodes)
{
    Image image = solid_image(1000, 1000, 200, 100, 50);
    Text file = {0};
    assert_ok(image_encode_jpeg(&file, &image, 95, &test_error));
    ck_assert_uint_gt(file.length, BUFSIZ);
    assert_decodes((Bytes){(uint8_t *)file.data, file.length}, &image, JPEG_SLACK);
    text_free(&file);
}
END_TEST

TEST_CASE(images)
{
    tcase_add_loop_test(tcase, every_kind_of_jpeg_gives_the_same_pixels, 0, JPEG_YCCK + 1);
    tcase_add_loop_test(tcase, every_kind_of_png_gives_the_same_pixels, 0, COUNT_OF(png_kinds));
    tcase_add_test(tcase, inks_are_inverted_without_adobes_marker_too);
    tcase_add_loop_test(tcase, every_kind_of_tiff_gives_the_same_pixels, 0, TIFF_DEEP_BIG + 1);
    tcase_add_test(tcase, bmp_and_webp_give_the_same_pixels);
    tcase_add_test(tcase, the_oldest_bmp_is_read_only_without_a_palette);
    tcase_add_loop_test(tcase, exif_turns_an_image_upright, 1, COUNT_OF(stored));
    tcase_add_loop_test(tcase, a_file_cut_anywhere_is_refused, 0, 4);
    tcase_add_loop_test(tcase, a_changed_byte_gives_an_image_or_an_error, 0, 5);
    tcase_add_test(tcase, a_lying_header_is_refused_before_any_allocation);
    tcase_add_test(tcase, resizing_is_bilinear);
    tcase_add_test(tcase, an_encoded_jpeg_decodes);
}
