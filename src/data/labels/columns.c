#include "data/labels/columns.h"

#include <math.h>

enum { BOX_VALUES = 4, LEAST_OUTLINE_VALUES = 6, MOST_SCORES = 2, KEYPOINT_VALUES = 3 };
enum { ALL_COLUMNS = (1 << COLUMNS_KINDS) - 1 };

/* Objects may stick out of the image a little; much more means pixels, not fractions. */
static const float most_fraction = 1.5F;

/* The place of the first value that is no fraction, or the count. */
static size_t count_fractions(const LabelLine *line)
{
    size_t count = 0;
    while (count < line->count && fabsf(line->values[count]) <= most_fraction)
        count++;
    return count;
}

static bool is_confidence(float value)
{
    return value > 0 && value <= 1;
}

static bool is_track(float value)
{
    return value >= 1 && value == floorf(value);
}

/* How many values at the end can be a confidence and a track. Shapes take an even number. */
static size_t count_scores(const LabelLine *line)
{
    const float *end = line->values + line->count;
    if (line->count % 2 == 1)
        return end[-1] == 0 || is_confidence(end[-1]) || is_track(end[-1]);
    return is_confidence(end[-2]) && is_track(end[-1]) ? MOST_SCORES : 0;
}

static bool begins_with_box(const LabelLine *line)
{
    return count_fractions(line) >= BOX_VALUES && line->values[2] >= 0 && line->values[3] >= 0;
}

static bool has_visibilities(const LabelLine *line)
{
    bool fits = (line->count - BOX_VALUES) % KEYPOINT_VALUES == 0;
    for (size_t i = BOX_VALUES + KEYPOINT_VALUES - 1; fits && i < line->count; i += KEYPOINT_VALUES)
        fits = line->values[i] == 0 || line->values[i] == 1 || line->values[i] == 2;
    return fits;
}

static bool is_outline(const LabelLine *line, size_t count)
{
    return count % 2 == 0 && count >= LEAST_OUTLINE_VALUES && count_fractions(line) >= count;
}

/* A plain box goes with all, since sets are often joined. */
static unsigned find_fits(const ColumnSurvey *survey, const LabelLine *line)
{
    if (line->count < BOX_VALUES)
        return 0;
    bool has_box = !survey->wants_outlines && begins_with_box(line);
    if (line->count == BOX_VALUES)
        return has_box ? ALL_COLUMNS : 0;
    size_t scores = count_scores(line), pose = BOX_VALUES + survey->keypoint_columns;
    const bool fits[COLUMNS_KINDS] = {
        [COLUMNS_DECLARED_POSE] = has_box && pose > BOX_VALUES && line->count >= pose &&
                                  line->count <= pose + MOST_SCORES,
        [COLUMNS_POSE] = has_box && has_visibilities(line),
        [COLUMNS_SCORED_BOX] = has_box && line->count - scores == BOX_VALUES,
        [COLUMNS_OUTLINE] = is_outline(line, line->count),
        [COLUMNS_SCORED_OUTLINE] = scores > 0 && is_outline(line, line->count - scores),
    };
    unsigned bits = 0;
    for (unsigned kind = 0; kind < COLUMNS_KINDS; kind++)
        bits |= (unsigned)fits[kind] << kind;
    return bits;
}

static Status fail_line(const ColumnSurvey *survey, const LabelLine *line, Error *error)
{
    size_t fractions = count_fractions(line), numbers = line->count + 1;
    if (line->count >= BOX_VALUES && line->count < LEAST_OUTLINE_VALUES && survey->wants_outlines)
        return fail(error, STATUS_INVALID, "a box without corners cannot judge oriented boxes");
    if (fractions < line->count)
        return fail(error, STATUS_INVALID, "%g is not a fraction of the image's size",
                    line->values[fractions]);
    if (line->count >= BOX_VALUES && !begins_with_box(line))
        return fail(error, STATUS_INVALID, "the box has a negative size");
    return fail(error, STATUS_INVALID, "%zu number%s, not a class and then a box or an outline",
                numbers, plural(numbers));
}

/* A keypoint that is not labelled lies at 0, or before. */
static bool holds_points(const LabelLine *line, size_t stride)
{
    static const float margin = 0.6F;
    const float *box = line->values;
    for (size_t i = BOX_VALUES; i + 1 < line->count; i += stride)
        for (size_t axis = 0; axis < 2; axis++)
            if (box[i + axis] > 0 && fabsf(box[i + axis] - box[axis]) > margin * box[2 + axis])
                return false;
    return true;
}

static bool looks_like_pose(Arena *scratch, const LabelLine *line)
{
    static const float margin = 0.52F;
    for (size_t axis = 0; axis < 2; axis++)
        if (fabsf(line->values[axis] - 0.5F) + line->values[2 + axis] / 2 > margin)
            return false;
    return (holds_points(line, 2) || holds_points(line, KEYPOINT_VALUES)) &&
           outline_hull(scratch, line->values, line->count).count < line->count / 2;
}

Status columns_observe(ColumnSurvey *survey, Arena *scratch, const LabelLine *line, Error *error)
{
    unsigned fits = find_fits(survey, line);
    if (fits == 0)
        return fail_line(survey, line, error);
    if ((fits & ~survey->misfits) == 0)
        return fail(error, STATUS_INVALID,
                    "its %zu numbers are another kind of label than those before", line->count + 1);
    survey->misfits |= ~fits;
    if (line->count == BOX_VALUES)
        return STATUS_OK;
    survey->least = survey->long_lines++ == 0 ? line->count : MIN(survey->least, line->count);
    survey->most = MAX(survey->most, line->count);
    survey->like_poses += survey->least == survey->most && looks_like_pose(scratch, line);
    return arena_status(scratch, error);
}

static bool allows(const ColumnSurvey *survey, LabelColumns columns)
{
    return !(survey->misfits & 1U << columns);
}

/* Keypoints without visibilities pass for outlines, but all lines are equally long. */
static bool may_hide_poses(const ColumnSurvey *survey)
{
    return !survey->wants_outlines && survey->least == survey->most &&
           survey->like_poses * 4 > survey->long_lines;
}

Status columns_choose(LabelColumns *columns, const ColumnSurvey *survey, Error *error)
{
    *columns = COLUMNS_DECLARED_POSE;
    if (survey->long_lines == 0 || allows(survey, COLUMNS_DECLARED_POSE))
        return STATUS_OK;
    bool has_box = allows(survey, COLUMNS_POSE) || allows(survey, COLUMNS_SCORED_BOX);
    if (survey->wants_keypoints && (allows(survey, COLUMNS_POSE) || may_hide_poses(survey)))
        return STATUS_OK;
    while (!allows(survey, *columns))
        *columns += 1;
    if (allows(survey, COLUMNS_OUTLINE) &&
        (allows(survey, COLUMNS_SCORED_BOX) || allows(survey, COLUMNS_SCORED_OUTLINE)))
        return fail(error, STATUS_INVALID,
                    "the last two numbers of each label could be a point of an outline, or a "
                    "confidence and a track");
    if (has_box ? allows(survey, COLUMNS_OUTLINE) : may_hide_poses(survey) && !survey->is_described)
        return fail(error, STATUS_INVALID,
                    "the labels could be outlines, or boxes with keypoints; a data.yaml tells by "
                    "its 'kpt_shape'");
    return STATUS_OK;
}

LabelLine columns_trim(LabelColumns columns, LabelLine line)
{
    if (columns < COLUMNS_OUTLINE)
        line.count = BOX_VALUES;
    else if (columns == COLUMNS_SCORED_OUTLINE && line.count > BOX_VALUES)
        line.count -= count_scores(&line);
    return line;
}

Label label_make(Arena *arena, const LabelLine *line, bool is_oriented)
{
    const float *values = line->values;
    if (line->count == BOX_VALUES)
        return (Label){line->class_index, .box = {values[0], values[1], values[2], values[3], 0}};
    return (Label){line->class_index, outline_bounds(values, line->count),
                   is_oriented ? outline_hull(arena, values, line->count) : (PointList){0}};
}
