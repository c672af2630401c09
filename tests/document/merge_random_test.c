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

static void edit(Editor *editor, bool only_adds) {
    TrpDocument *document = editor->document;
    TrpElement *root = trp_document_root(document), *actor = pick(editor, TRP_XML_ACTOR);
    TrpElement *other = pick(editor, TRP_XML_ACTOR), *any = pick(editor, TRP_XML_TOP);
    char id[16];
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
    for (Editor names = {.letter = side == 1 ? 'o' : 't'}; names.count < 10;) {
        const char *token = new_token(&names);
        require(!strstr(texts[side].data, token) || strstr(text.data, token), token, texts);
    }
    for (Editor names = {.letter = 'b'}; names.count < 20;) {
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_merge_without_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
