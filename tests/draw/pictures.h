/* Diagrams for tests, and ways to look into them. */
#ifndef TESTS_DRAW_PICTURES_H
#define TESTS_DRAW_PICTURES_H

#include "draw/draw.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

/* A list of one name, for a PictureView. */
#define NAMED(name) ((StringList){(const char *[]){name}, 1, 1})

/* Lints and draws. */
Status try_picture(Diagram *diagram, Arena *arena, const Model *model, const PictureView *view,
                   Error *error);
Diagram picture_of(const Model *model, PictureView view);
Diagram whole_picture_of(const Model *model);

/* The titles in order: "input Conv output". A stand-in is in parentheses. */
const char *titles_of(const Diagram *diagram);
/* These fail the test if there is none. */
const Card *card_named(const Diagram *diagram, const char *name);
const Arrow *arrow_between(const Diagram *diagram, const char *from, const char *to);
/* Joined by " | ". A removed line begins with '-', an added one with '+'. */
const char *text_of(const LineList *lines);

#endif
