/* Seeded random edits on two sides, and what must hold for any merge of them. */
#include "merging.h"

#include <stdio.h>

#ifndef ROUNDS
#define ROUNDS 2000
#endif

/* Each value that an editor writes is a token of its own, such as "o12;". */
typedef struct Editor {
    TrpDocument *document;
    uint64_t *seed;
    char letter, token[16];
    unsigned count;
} Editor;

static const char *new_token(Editor *editor) {
    snprintf(editor->token, sizeof editor->token, "%c%u;", editor->letter, editor->count++);
    return editor->token;
}

static TrpElement *find(TrpElement *within, const char *attribute, const char *value) {
    for (TrpElement *at = within; at; at = trp_element_walk(at, within)) {
        const char *found = trp_element_get(at, attribute);
        if (found && strcmp(found, value) == 0) {
            return at;
        }
    }
    return NULL;
}

/* The root stands in if there is no element of that kind. TRP_XML_TOP means any kind. */
static TrpElement *pick(Editor *editor, int kind) {
    TrpElement *root = trp_document_root(editor->document), *picked = root;
    uint32_t seen = 0;
    for (TrpElement *at = root; at; at = trp_element_walk(at, root)) {
        if ((at == root || at->kind == kind || kind == TRP_XML_TOP) &&
            !random_below(editor->seed, ++seen)) {
            picked = at;
        }
    }
    return picked;
}

static TrpElement *put_anywhere_in(Editor *editor, TrpElement *element, TrpElement *parent) {
    TrpElement *before = NULL;
    uint32_t seen = 1;
    for (TrpElement *at = parent->first_child; at; at = at->next) {
        before = !at->ends_line && !random_below(editor->seed, ++seen) ? at : before;
    }
    trp_element_move(editor->document, element, parent, before);
    return element;
}

static TrpElement *child_with(Editor *editor, TrpElement *parent, const char *tag,
                              const char *attribute) {
    const char key[] = {(char)('p' + random_below(editor->seed, 3)), '\0'};
    TRP_EACH_CHILD_TAG (child, parent) {
        if (strcmp(child->name, tag) == 0 && strcmp(trp_element_get(child, attribute), key) == 0) {
            return child;
        }
    }
    return put_anywhere_in(
        editor, trp_element_add(editor->document, parent, tag, TRP_ATTRIBUTES(attribute, key)),
        parent);
}

/* Adds an item to an array or a member to an item, or changes one. */
static void edit_value(Editor *editor, TrpElement *actor) {
    TrpDocument *document = editor->document;
    TrpElement *item = pick(editor, TRP_XML_ITEM);
    if (item->kind != TRP_XML_ITEM || random_below(editor->seed, 2)) {
        TrpElement *array =
            item->kind == TRP_XML_ITEM ? item->parent : child_with(editor, actor, "var", "name");
        item = put_anywhere_in(editor, trp_element_add(document, array, "item", NULL), array);
    }
    bool is_struct = item->first_child || (!item->attribute_count && random_below(editor->seed, 2));
    trp_element_set(document, is_struct ? child_with(editor, item, "set", "name") : item, "value",
                    new_token(editor));
    if (!random_below(editor->seed, 6)) {
        put_anywhere_in(editor, trp_element_add_comment(document, item->parent, new_token(editor)),
                        item->parent)
            ->ends_line = random_below(editor->seed, 2);
    }
}

static void edit(Editor *editor, bool only_adds) {
    TrpDocument *document = editor->document;
    TrpElement *root = trp_document_root(document), *actor = pick(editor, TRP_XML_ACTOR);
    TrpElement *other = pick(editor, TRP_XML_ACTOR), *any = pick(editor, TRP_XML_TOP);
    char id[16];
    if (!random_below(editor->seed, 4)) {
        edit_value(editor, actor);
        return;
    }
    switch (random_below(editor->seed, only_adds ? 9 : 14)) {
    case 0:
    case 1:
    case 2:
        snprintf(id, sizeof id, "%c%u", only_adds ? 'a' : 'n', random_below(editor->seed, 12));
        if (!find(root, "id", id)) {
            put_anywhere_in(
                editor, trp_element_add(document, actor, "actor", TRP_ATTRIBUTES("id", id)), actor);
        }
        break;
    case 3:
        actor = child_with(editor, actor, "override", "target");
        /* fall through */
    case 4:
        trp_element_set(document, child_with(editor, actor, "set", "name"), "value",
                        new_token(editor));
        break;
    case 5:
        trp_element_set(document, child_with(editor, actor, "var", "name"), "ref",
                        trp_element_get(other, "id"));
        break;
    case 6:
        trp_element_set(document, actor, random_below(editor->seed, 2) ? "name" : "class",
                        new_token(editor));
        break;
    case 7:
        put_anywhere_in(editor, trp_element_add_comment(document, actor, new_token(editor)), actor)
            ->ends_line = random_below(editor->seed, 2);
        break;
    case 8:
        other = trp_element_add(document, actor, "note", TRP_ATTRIBUTES("text", new_token(editor)));
        put_anywhere_in(editor, other, actor)->blank_line_before = random_below(editor->seed, 2);
        break;
    case 9:
    case 10:
        trp_element_detach(any == root ? NULL : any);
        break;
    default:
        if (actor != root && (other == root || !find(actor, "id", trp_element_get(other, "id")))) {
            put_anywhere_in(editor, actor, other);
        }
    }
}

static TrpBuffer text_of(TrpDocument *document) {
    TrpBuffer text = {0};
    assert_true(trp_document_write(document, &text));
    trp_document_free(document);
    return text;
}

static TrpBuffer edited(const char *text, uint64_t *seed, char letter, uint32_t edits) {
    Editor editor = {.document = keep_sides(text, 0), .seed = seed, .letter = letter};
    while (edits--) {
        edit(&editor, letter == 'b');
    }
    return text_of(editor.document);
}

static void require(bool holds, const char *what, const TrpBuffer texts[4]) {
    if (!holds) {
        fprintf(stderr, "base:\n%sours:\n%stheirs:\n%smerged:\n%s", texts[0].data, texts[1].data,
                texts[2].data, texts[3].data);
        fail_msg("%s", what);
    }
}

/* Keeping one side keeps all that it wrote, and nothing that it deleted or replaced. */
static void check_side(const TrpBuffer texts[4], int side) {
    TrpDocument *own = keep_sides(texts[side].data, 0), *base = keep_sides(texts[0].data, 0);
    TrpDocument *kept = keep_sides(texts[3].data, side == 1 ? ALL_OURS : ALL_THEIRS);
    TrpDocument *other = keep_sides(texts[3 - side].data, 0);
    for (TrpElement *at = own->top; at; at = trp_element_walk(at, own->top)) {
        const char *id = trp_element_get(at, "id"), *ref = trp_element_get(at, "ref");
        bool other_deleted = id && find(base->top, "id", id) && !find(other->top, "id", id);
        require(!id || other_deleted || find(kept->top, "id", id), "an actor was lost", texts);
        require(!ref || find(base->top, "ref", ref) || find(other->top, "ref", ref) ||
                    !find(own->top, "id", ref) || find(kept->top, "id", ref),
                "a new reference dangles", texts);
    }
    for (TrpElement *at = kept->top; at; at = trp_element_walk(at, kept->top)) {
        const char *id = trp_element_get(at, "id");
        require(!id || find(kept->top, "id", id) == at, "an id is there twice", texts);
    }
    TrpBuffer text = text_of(kept);
    for (Editor names = {.letter = side == 1 ? 'o' : 't'}; names.count < 16;) {
        const char *token = new_token(&names);
        require(!strstr(texts[side].data, token) || strstr(text.data, token), token, texts);
    }
    for (Editor names = {.letter = 'b'}; names.count < 40;) {
        const char *token = new_token(&names);
        bool in_own = strstr(texts[side].data, token),
             in_other = strstr(texts[3 - side].data, token);
        require(!in_own || !in_other || strstr(text.data, token), token, texts);
        require(in_own || in_other || !strstr(text.data, token), token, texts);
    }
    require(strstr(texts[3].data, "<<<<<<<") || strcmp(text.data, texts[3].data) == 0,
            "a clean merge is not canonical", texts);
    trp_buffer_free(&text);
    trp_document_free(own);
    trp_document_free(other);
    trp_document_free(base);
}

TEST(random_edits_merge_without_loss) {
    size_t clean = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        Probe probe = {0};
        TrpBuffer texts[4] = {edited("<scene/>\n", &seed, 'b', 16)}, *merged = &texts[3];
        const char *base = texts[0].data;
        texts[1] = edited(base, &seed, 'o', 1 + random_below(&seed, 8));
        texts[2] = edited(base, &seed, 't', 1 + random_below(&seed, 8));
        const char *ours = texts[1].data, *theirs = texts[2].data;

        const char *const one_sided[][2] = {{ours, base}, {base, ours}, {ours, ours}};
        for (size_t i = 0; i < TRP_COUNT(one_sided); i++) {
            merge_texts(&probe, base, one_sided[i][0], one_sided[i][1], merged);
            require(strcmp(merged->data, ours) == 0, "one side's edits did not come through",
                    texts);
        }
        TrpMergeResult swapped = merge_texts(&probe, base, theirs, ours, merged);
        probe_clear(&probe);
        TrpMergeResult result = merge_texts(&probe, base, ours, theirs, merged);
        require(result == swapped, "the outcome depends on which side is ours", texts);
        require((result == TRP_MERGE_CLEAN) == !probe_find(&probe, TRP_MERGE_CONFLICT),
                "markers and diagnostics disagree", texts);
        check_side(texts, 1);
        check_side(texts, 2);
        trp_document_free(keep_sides(merged->data, random_next(&seed)));
        clean += result == TRP_MERGE_CLEAN;
        for (size_t i = 0; i < 4; i++) {
            trp_buffer_free(&texts[i]);
        }
        assert_int_equal(probe.bytes, 0);
    }
    assert_in_range(clean, ROUNDS / 4, ROUNDS * 7 / 8);
}

static TrpMergeResult merge_as_files(Scratch *scratch, const char *base, const char *ours,
                                     const char *theirs, TrpBuffer *merged) {
    Probe probe = {0};
    TrpFileOptions options = probe_file_options(&probe);
    TrpMergeResult result =
        trp_merge_files(scratch_write(scratch, "base", base), scratch_write(scratch, "ours", ours),
                        scratch_write(scratch, "theirs", theirs), &options);
    trp_buffer_append_text(merged, scratch_read(scratch, "ours"));
    assert_int_equal(probe.bytes, 0);
    return result;
}

/* Two ancestors are merged, each branch keeps one side of their conflicts, and both go on. Every
 * fourth time, their file is also cut off. */
TEST(no_edit_vanishes_after_a_criss_cross_merge) {
    for (uint64_t round = 0; round < ROUNDS / 10; round++) {
        uint64_t seed = round;
        Scratch scratch = scratch_create();
        TrpBuffer start = edited("<scene/>\n", &seed, 'b', 8), texts[4] = {{0}};
        TrpBuffer ancestors[] = {edited(start.data, &seed, 'x', 6),
                                 edited(start.data, &seed, 'y', 6)};
        merge_as_files(&scratch, start.data, ancestors[0].data, ancestors[1].data, &texts[0]);
        for (int side = 1; side <= 2; side++) {
            TrpBuffer settled =
                text_of(keep_sides(texts[0].data, random_below(&seed, 2) ? ALL_OURS : ALL_THEIRS));
            texts[side] = edited(settled.data, &seed, side == 1 ? 'o' : 't', 3);
            trp_buffer_free(&settled);
        }
        bool is_cut = round % 4 == 0;
        trp_buffer_truncate(&texts[2], is_cut ? random_below(&seed, (uint32_t)texts[2].length - 1)
                                              : texts[2].length);
        TrpMergeResult result =
            merge_as_files(&scratch, texts[0].data, texts[1].data, texts[2].data, &texts[3]);
        require(result == (is_cut || strstr(texts[3].data, "<<<<<<<") ? TRP_MERGE_HAS_CONFLICTS
                                                                      : TRP_MERGE_CLEAN),
                "the result and the markers disagree", texts);
        for (int side = 1; side <= 2; side++) {
            for (Editor names = {.letter = side == 1 ? 'o' : 't'}; names.count < 6;) {
                const char *token = new_token(&names);
                require(!strstr(texts[side].data, token) || strstr(texts[3].data, token), token,
                        texts);
            }
            trp_buffer_free(&ancestors[side - 1]);
        }
        for (size_t i = 0; i < 4; i++) {
            trp_buffer_free(&texts[i]);
        }
        trp_buffer_free(&start);
        scratch_remove(&scratch);
    }
}

/* ---- Lists, written as a letter for each actor or item ---- */

typedef struct List {
    char text[40];
} List;

static TrpBuffer list_document(List list, bool as_actors) {
    TrpBuffer text = {0};
    trp_buffer_append_text(&text, as_actors ? "<scene>" : "<scene><set name='list'>");
    for (const char *at = list.text; *at; at++) {
        trp_buffer_format(&text, as_actors ? "<actor id='%c'/>" : "<item value='%c'/>", *at);
    }
    trp_buffer_append_text(&text, as_actors ? "</scene>\n" : "</set></scene>\n");
    return text;
}

static List kept_list(const char *merged, uint64_t choices) {
    List list = {0};
    TrpDocument *kept = keep_sides(merged, choices);
    size_t length = 0;
    for (TrpElement *at = kept->top; at; at = trp_element_walk(at, kept->top)) {
        if (at->kind == TRP_XML_ACTOR || at->kind == TRP_XML_ITEM) {
            list.text[length++] = *at->attributes->value;
        }
    }
    trp_document_free(kept);
    return list;
}

/* `lists` are the base, ours and theirs; the next two become the two views. True if it is clean. */
static bool merge_lists(List lists[5], bool as_actors) {
    Probe probe = {0};
    TrpBuffer texts[4] = {list_document(lists[0], as_actors), list_document(lists[1], as_actors),
                          list_document(lists[2], as_actors)};
    TrpMergeResult swapped =
        merge_texts(&probe, texts[0].data, texts[2].data, texts[1].data, &texts[3]);
    TrpMergeResult result =
        merge_texts(&probe, texts[0].data, texts[1].data, texts[2].data, &texts[3]);
    require(result == swapped, "the outcome depends on which side is ours", texts);
    lists[3] = kept_list(texts[3].data, ALL_OURS);
    lists[4] = kept_list(texts[3].data, ALL_THEIRS);
    for (size_t i = 0; i < 4; i++) {
        trp_buffer_free(&texts[i]);
    }
    assert_int_equal(probe.bytes, 0);
    return result == TRP_MERGE_CLEAN;
}

static void require_of(const List lists[5], bool holds, const char *what) {
    if (!holds) {
        fail_msg("%s: %s, with %s and %s, gave %s or %s", what, lists[0].text, lists[1].text,
                 lists[2].text, lists[3].text, lists[4].text);
    }
}

static void insert_letter(List *list, uint32_t index, char letter) {
    memmove(list->text + index + 1, list->text + index, strlen(list->text + index) + 1);
    list->text[index] = letter;
}

static char take_letter(List *list, uint32_t index) {
    char letter = list->text[index];
    memmove(list->text + index, list->text + index + 1, strlen(list->text + index));
    return letter;
}

/* New letters start at `fresh`. Without one, it only moves letters. */
static List changed_list(List list, uint64_t *seed, char fresh) {
    for (uint32_t edits = 1 + random_below(seed, 3); edits--;) {
        uint32_t length = (uint32_t)strlen(list.text), index = random_below(seed, length);
        switch (fresh ? random_below(seed, 4) : 0) {
        case 0:
            insert_letter(&list, random_below(seed, length), take_letter(&list, index));
            break;
        case 1:
            take_letter(&list, index);
            break;
        case 2:
            insert_letter(&list, random_below(seed, length + 1), fresh++);
            break;
        default:
            list.text[index] = fresh++;
        }
    }
    return list;
}

/* 1 if `a` is before `b`, -1 if after, and 0 if either is missing. */
static int order_in(const List *list, char a, char b) {
    const char *first = strchr(list->text, a), *second = strchr(list->text, b);
    return !first || !second ? 0 : first < second ? 1 : -1;
}

static int count_in(const List *list, char letter) {
    int count = 0;
    for (const char *at = list->text; *at; at++) {
        count += *at == letter;
    }
    return count;
}

static void check_order(const List lists[5]) {
    for (const char *a = lists[3].text; *a; a++) {
        for (const char *b = a + 1; *b; b++) {
            int base = order_in(&lists[0], *a, *b);
            bool was_swapped = order_in(&lists[1], *a, *b) > 0 || order_in(&lists[2], *a, *b) > 0;
            bool is_dropped = order_in(&lists[1], *a, *b) < 0 || order_in(&lists[2], *a, *b) < 0;
            require_of(lists, base <= 0 || !is_dropped, "a move was dropped");
            require_of(lists, base >= 0 || was_swapped, "an order was made up");
        }
    }
}

TEST(a_clean_merge_has_both_sides_moves_and_no_others) {
    size_t clean = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        List lists[5] = {{"abcdefghijkl"}};
        lists[0].text[3 + random_below(&seed, 10)] = '\0';
        lists[1] = changed_list(lists[0], &seed, 0);
        lists[2] = changed_list(lists[0], &seed, 0);
        if (merge_lists(lists, round % 2)) {
            check_order(lists);
            clean++;
        }
        for (const char *at = lists[0].text; *at; at++) {
            require_of(lists, count_in(&lists[3], *at) == 1 && count_in(&lists[4], *at) == 1,
                       "one was lost or doubled");
        }
    }
    assert_in_range(clean, ROUNDS / 8, ROUNDS * 7 / 8);
}

TEST(an_array_keeps_what_each_side_did_to_its_items) {
    size_t clean = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        List lists[5] = {{"abcdefghijkl"}};
        lists[1] = changed_list(lists[0], &seed, 'A');
        lists[2] = changed_list(lists[0], &seed, '1');
        bool is_clean = merge_lists(lists, false);
        for (int side = 1; side <= 2; side++) {
            for (const char *at = "abcdefghijklABC123"; *at; at++) {
                char letter = *at;
                int base = count_in(&lists[0], letter), own = count_in(&lists[side], letter);
                int other = count_in(&lists[3 - side], letter),
                    kept = count_in(&lists[side + 2], letter);
                bool is_known = is_clean || own != base || own == other;
                require_of(lists, is_known ? kept == (own == base ? other : own) : kept <= 1,
                           "an item was lost or doubled");
            }
        }
        if (is_clean) {
            check_order(lists);
            clean++;
        }
    }
    assert_in_range(clean, ROUNDS / 4, ROUNDS * 7 / 8);
}

TEST(edits_to_different_items_merge_however_alike_the_items_are) {
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        List lists[5] = {0}, wanted = {0};
        for (uint32_t i = 0, length = 1 + random_below(&seed, 16); i < length; i++) {
            wanted.text[i] = (char)('a' + random_below(&seed, 2));
            lists[0].text[i] = lists[1].text[i] = lists[2].text[i] = wanted.text[i];
            uint32_t side = random_below(&seed, 5);
            if (side == 1 || side == 2) {
                wanted.text[i] = lists[side].text[i] = (char)('A' + random_below(&seed, 2));
            }
        }
        require_of(lists, merge_lists(lists, false), "a conflict");
        assert_string_equal(lists[3].text, wanted.text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_merge_without_loss),
        cmocka_unit_test(no_edit_vanishes_after_a_criss_cross_merge),
        cmocka_unit_test(a_clean_merge_has_both_sides_moves_and_no_others),
        cmocka_unit_test(an_array_keeps_what_each_side_did_to_its_items),
        cmocka_unit_test(edits_to_different_items_merge_however_alike_the_items_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
