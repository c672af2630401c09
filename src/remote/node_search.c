#include "remote/node_search.h"

#include "remote/text.h"

#include <stdio.h>
#include <string.h>

/* A node's type, perhaps with its name, and its synonyms with commas between them. */
static const struct {
    const char *node, *words;
} synonyms[] = {
    {"print", "print string,print text,printf,puts,log,debug log"},
    {"branch", "if,else,if else,condition"},
    {"switch",
     "switch on int,switch on string,switch on enum,switch on name,switch on gameplay tag,case"},
    {"for", "for loop,for loop with break,repeat"},
    {"for_each", "for each loop,for each loop with break,iterate"},
    {"map_for_each", "for each map"},
    {"while", "while loop"},
    {"reroute", "add reroute node,knot"},
    {"return", "return node,add return node"},
    {"delay", "wait,sleep"},
    {"timeline", "add timeline,tween"},
    {"self", "this,get a reference to self"},
    {"cast", "cast to,dynamic cast"},
    {"pure_is_valid", "is null,is not null"},
    {"spawn",
     "spawn actor from class,add component by class,construct object from class,instantiate,new"},
    {"get_component", "get component by class,find component by class"},
    {"find_all", "get all actors of class,get all actors with interface"},
    {"call_parent", "super,call to parent function"},
    {"broadcast", "call event dispatcher,emit,fire"},
    {"bind", "bind event to,assign,subscribe"},
    {"unbind", "unbind event from,unsubscribe"},
    {"set_timer", "set timer by function name,set timer by event"},
    {"clear_timer", "clear timer by function name,clear and invalidate timer"},
    {"timer_remaining", "get timer remaining time"},
    {"literal", "make literal,constant,make literal int,make literal float,make literal bool,make "
                "literal string"},
    {"add", "+,plus,sum"},
    {"subtract", "-,minus"},
    {"multiply", "*,times"},
    {"divide", "/"},
    {"modulo", "%,fmod,remainder"},
    {"negate", "unary minus"},
    {"abs", "absolute,fabs"},
    {"min", "minimum,fmin"},
    {"max", "maximum,fmax"},
    {"equal", "==,=,equals"},
    {"not_equal", "!=,<>"},
    {"less", "<,less than"},
    {"less_equal", "<=,less than or equal"},
    {"greater", ">,greater than"},
    {"greater_equal", ">=,greater than or equal"},
    {"and", "&&,and boolean"},
    {"or", "||,or boolean"},
    {"not", "!,not boolean"},
    {"select", "?,?:,ternary"},
    {"make", "make vector,make struct"},
    {"split", "break,break vector,break struct,split struct pin"},
    {"format", "format text,sprintf,build string"},
    {"append", "concatenate,strcat"},
    {"to_string", "to text"},
    {"array_length", "length,num,count,size"},
    {"array_get", "[],get a copy,at"},
    {"array_find", "find item,contains item,index of"},
    {"array_add", "push"},
    {"array_set", "set array elem"},
    {"array_remove", "remove index"},
    {"array_sort", "qsort"},
    {"event begin_overlap",
     "event actor begin overlap,on component begin overlap,on trigger enter"},
    {"event end_overlap", "event actor end overlap,on component end overlap,on trigger exit"},
    {"event begin_play", "start,ready"},
    {"event end_play", "event destroyed,on destroyed"},
    {"event hit", "on component hit,on collision"},
    {"event tick", "update,delta seconds,get world delta seconds"},
    {"event on_register", "construction script,awake"},
    {"event input_pressed", "input action,key pressed"},
    {"event input_changed", "input axis"},
    {"get position", "get relative location"},
    {"set position", "set relative location"},
    {"get rotation", "get relative rotation"},
    {"set rotation", "set relative rotation"},
    {"get scale", "get relative scale 3d"},
    {"set scale", "set relative scale 3d"},
    {"set enabled", "set active,activate,deactivate,set actor tick enabled"},
    {"call destroy", "destroy actor,destroy component,delete,free"},
    {"call clone", "duplicate,copy"},
    {"call get_name", "get display name,get object name"},
    {"call class_is_a", "class is child of"},
    {"call get_parent", "get owner,get attach parent actor"},
    {"call get_children", "get attached actors"},
    {"call get_scene", "get level"},
    {"call attach", "attach actor to actor,attach to component,set parent"},
    {"call find_all_tagged", "get all actors with tag"},
    {"call get_world_position", "get actor location,get world location"},
    {"call set_world_position", "set actor location,set world location,teleport"},
    {"call get_world_rotation", "get actor rotation"},
    {"call set_world_rotation", "set actor rotation"},
    {"call get_world_scale", "get actor scale 3d"},
    {"call set_world_scale", "set actor scale 3d"},
    {"call point_to_world", "transform location"},
    {"call point_to_local", "inverse transform location"},
    {"call direction_to_world",
     "transform direction,get actor forward vector,get actor right vector,get actor up vector"},
    {"call direction_to_local", "inverse transform direction"},
    {"call rotation_towards", "find look at rotation"},
    {"call rotation_about", "rotator from axis and angle,make rotator"},
    {"call combine_rotations", "combine rotators"},
    {"call inverse_rotation", "invert rotator"},
    {"call rotate", "rotate vector"},
    {"call has_tag", "actor has tag,has matching gameplay tag"},
    {"call add_tag", "add gameplay tag"},
    {"call remove_tag", "remove gameplay tag"},
    {"call tag_matches", "matches tag"},
    {"call get_time", "get game time in seconds,get time seconds"},
    {"call random_float", "random float in range"},
    {"call random_int", "random integer in range,rand"},
    {"call random_bool", "random bool with weight"},
    {"call sqrt", "square root"},
    {"call power", "pow"},
    {"call lerp", "interpolate,mix,slerp"},
    {"call dot", "dot product"},
    {"call cross", "cross product"},
    {"call length", "vector length,magnitude"},
    {"call distance", "get distance to,vector distance"},
    {"call move_towards", "vinterp to constant"},
    {"call string_length", "len,strlen"},
    {"call string_find", "find substring,strstr"},
    {"call substring", "get substring"},
    {"call string_to_int", "atoi"},
    {"call string_to_float", "atof"},
    {"call evaluate_curve", "get float value"},
    {"call cast_ray", "line trace by channel,raycast"},
    {"call sweep", "sphere trace by channel,box trace by channel,capsule trace by channel"},
    {"call actors_in_sphere", "sphere overlap actors"},
    {"call actors_in_box", "box overlap actors"},
    {"call actors_in_capsule", "capsule overlap actors"},
    {"call overlapping_actors", "get overlapping actors"},
    {"call cast_ray_all", "multi line trace by channel"},
    {"call are_overlapping", "is overlapping actor"},
    {"call slide", "add actor world offset,add movement input,move and slide"},
    {"call travel", "open level,change scene"},
    {"call load_scene", "load level instance"},
    {"call stream_scene", "load stream level"},
    {"call unload_scene", "unload stream level"},
    {"call set_time_scale", "set global time dilation,set custom time dilation"},
    {"call save_game", "save game to slot"},
};

_Static_assert(TRP_COUNT(synonyms) <= TRP_MOST_SYNONYM_ROWS, "a search has room for every row");

enum { LONGEST_WORD = 64, LONGEST_PHRASE = 256 };

static const char separators[] = " _";

static bool has_each_word(const char *phrase, const char *search) {
    bool has_each = true;
    while (has_each && *(search += strspn(search, separators))) {
        char word[LONGEST_WORD];
        size_t length = strcspn(search, separators);
        snprintf(word, sizeof word, "%.*s", (int)(length < sizeof word ? length : sizeof word),
                 search);
        has_each = trp_text_contains(phrase, word);
        search += length;
    }
    return has_each;
}

/* Leaves out the separators, so that "BeginPlay" finds "Begin Play". Gives the length. */
static size_t squeeze(const char *text, char *squeezed) {
    size_t length = 0;
    for (; *text && length < LONGEST_PHRASE - 1; text++) {
        squeezed[length] = *text;
        length += !strchr(separators, *text);
    }
    squeezed[length] = 0;
    return length;
}

/* As if the phrase were a title. */
static TrpMatch match_phrase(const char *phrase, const char *search) {
    char own[LONGEST_PHRASE], typed[LONGEST_PHRASE];
    size_t own_length = squeeze(phrase, own), typed_length = squeeze(search, typed);
    if (!has_each_word(own, search)) {
        return TRP_NO_MATCH;
    }
    own[typed_length] = 0;
    return !trp_text_contains(own, typed) ? TRP_IN_TITLE
           : own_length == typed_length   ? TRP_IS_TITLE
                                          : TRP_STARTS_TITLE;
}

static TrpMatch match_synonyms(const char *words, const char *search) {
    TrpMatch best = TRP_NO_MATCH;
    for (size_t length; *words; words += length + (words[length] == ',')) {
        char phrase[LONGEST_PHRASE];
        length = strcspn(words, ",");
        snprintf(phrase, sizeof phrase, "%.*s", (int)length, words);
        /* Each kind of match with a synonym comes right after that with a title. */
        unsigned match = match_phrase(phrase, search) + 1u;
        best = match < best ? (TrpMatch)match : best;
    }
    return best;
}

void trp_node_search_start(TrpNodeSearch *search, const char *text) {
    search->text = text;
    search->row_count = 0;
    for (size_t i = 0; *text && i < TRP_COUNT(synonyms); i++) {
        search->rows[search->row_count].node = synonyms[i].node;
        search->rows[search->row_count].match = match_synonyms(synonyms[i].words, text);
        search->row_count += search->rows[search->row_count].match != TRP_NO_MATCH;
    }
}

static bool is_row_of(const char *row, const TrpNodeView *node) {
    size_t length = strlen(node->type);
    return strncmp(row, node->type, length) == 0 &&
           (!row[length] || (row[length] == ' ' && trp_text_is(row + length + 1, node->name)));
}

TrpMatch trp_node_search_match(const TrpNodeSearch *search, const TrpNodeView *node,
                               const char *title) {
    TrpMatch best = match_phrase(title, search->text);
    for (size_t i = 0; i < search->row_count; i++) {
        TrpMatch match = search->rows[i].match;
        /* "Make vector" means the plain Make before that of each struct. */
        match = node->of && match == TRP_IS_SYNONYM ? TRP_STARTS_SYNONYM : match;
        if (match < best && is_row_of(search->rows[i].node, node)) {
            best = match;
        }
    }
    return best;
}
