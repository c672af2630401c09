/* Furniture, items and missiles. What flies is drawn pointing to the right. */
#include "art.h"

#include <stddef.h>

/* clang-format off */
static const char sword[] =
    "........ww"
    ".......wwW"
    "......wwW."
    ".....wwW.."
    ".Y..wwW..."
    ".YYwwW...."
    "..YYW....."
    "..nYY....."
    ".nN.YY...."
    "nN........";

static const char mail[] =
    "aa..."
    "aaaaa"
    "aWaaa"
    ".aWaa"
    ".aaaa"
    ".NNNy"
    ".aaaa"
    ".AAAA";

static const char key[] =
    ".yyy......"
    "yy.yyyyyyy"
    "yy.yYYyYyY"
    ".YYY..Y.Y.";

static const char flask[] =
    "...n"
    "...W"
    "...W"
    "..rr"
    ".rwr"
    "rrrr"
    "rrrr"
    ".RRR";

static const char fire[] =
    "....o..."
    "...oo..."
    "..ooo.o."
    ".ooyooo."
    ".oyyyoo."
    "ooywyyoo"
    "ooywwyoo"
    ".oywwyo."
    "..oyyo..";

static const char brazier[] =
    "......r"
    ".....ro"
    "...r.oo"
    "...rooy"
    "...ooyy"
    "..royyw"
    ".AAAAAA"
    ".aaaaaa"
    "..Aaaaa"
    "....AAA"
    ".....aa"
    ".....aa"
    "...AAAA";

static const char lantern[] =
    "......k"
    "....kkk"
    "..kkkkk"
    "...kooy"
    "...koyw"
    "...koyw"
    "...kooy"
    "...kkkk"
    "......N"
    "......N"
    "......N"
    "......N"
    "....aaa"
    "...AAAA";

static const char door[] =
    "AAAAAAAA"
    "AaaNNNNN"
    "AaNnnNnn"
    "ANnnnNnn"
    "ANnnnNnn"
    "AAAAAAAA"
    "ANnnnNnn"
    "ANnnnNyy"
    "ANnnnNyK"
    "ANnnnNyK"
    "ANnnnNyy"
    "AAAAAAAA"
    "ANnnnNnn"
    "ANnnnNnn"
    "ANnnnNnn"
    "ANNNNNNN";

const Drawing things[] = {
    {"chest", -6,
     ".nnnnn"
     "nYnnnn"
     "nYnnnn"
     "NYNNNN"
     "YYYYYy"
     "nYnnyK"
     "nYnnny"
     "nYnnnn"
     "NYNNNN", NULL},
    {"chest_open", -6,
     ".NNNNN"
     "NYNNNN"
     "NYNNNN"
     "YKKKKK"
     "YKKKKK"
     "YYYYYY"
     "nYnnny"
     "nYnnnn"
     "nYnnnn"
     "NYNNNN", NULL},
    {"pot", -5,
     ".OOOO"
     ".OKKK"
     "..OOO"
     ".Oooo"
     "Oosoo"
     "Ooooo"
     "OYYYY"
     "OOooo"
     ".OOOO"
     "..NNN", NULL},
    {"sign", -6,
     "nnnnnn"
     "dddddd"
     "dNNdNN"
     "dddddd"
     "dNdNNN"
     "nnnnnn"
     ".....N"
     ".....N"
     ".....N", NULL},
    {"well", -7,
     "...OOOO"
     ".OOOOOO"
     "RRRRRRR"
     ".N....W"
     ".N....W"
     ".N...nn"
     ".Naaaaa"
     "aaBBBBB"
     "aabbcbb"
     "aaaaaaa"
     "AaAAaAA"
     "AAaAAAa"
     ".AAAAAA", NULL},
    {"spring", -7,
     "......c"
     ".....cc"
     "....c.c"
     "...c..c"
     "..aaaWW"
     ".aabbWW"
     "aabbcbb"
     "aabbbbb"
     "aaaaaaa"
     ".AAAAAA", NULL},
    {"lantern", -7, lantern, "oFyfwA"},
    {"lantern_lit", -7, lantern, NULL},
    {"brazier", -7, brazier, "r.o.y.w."},
    {"brazier_lit", -7, brazier, NULL},
    {"door", -8, door, NULL},
    {"barrow_door", -8, door, "nANkyp"},
    {"gate", -8,
     "AAAAAAAA"
     "Aa..a..a"
     "Aa..a..a"
     "Aa..a..a"
     "AWWWWWWW"
     "Aa..a..a"
     "Aa..a..a"
     "Aa..a..a"
     "Aa..a..a"
     "Aa..a..a"
     "AWWWWWWW"
     "Aa..a..a"
     "Aa..a..a"
     "Aa..a..a"
     "Aa..a..a"
     "AW..W..W", NULL},
    {"coin", -3,
     ".yy"
     "yyw"
     "yYy"
     "yYy"
     "yyy"
     ".YY", NULL},
    {"heart", -4,
     ".rr."
     "rwrr"
     "rrrr"
     "Rrrr"
     ".Rrr"
     "..Rr"
     "...R", NULL},
    {"potion", -4, flask, NULL},
    {"tonic", -4, flask, "roRO"},
    {"petal", -4,
     "...c"
     ".c.c"
     ".ccw"
     "cwwy"
     ".ccw"
     ".c.c"
     "...g"
     ".l.g"
     "..lg"
     "...g", NULL},
    {"old_sword", 10, sword, "wDWOYN"},
    {"steel_sword", 10, sword, NULL},
    {"sun_sword", 10, sword, "wyWoYr"},
    {"jerkin", -5, mail, "anWdAN"},
    {"mail", -5, mail, NULL},
    {"ring", -4,
     "..rr"
     "..ro"
     "..yy"
     ".y.."
     "y..."
     "y..."
     ".Y.."
     "..YY", NULL},
    {"charm", -4,
     ".WWW"
     "W..."
     "W..."
     ".W.."
     "..Wc"
     "..cw"
     "..cc"
     "...b", NULL},
    {"iron_key", 10, key, "yWYa"},
    {"barrow_key", 10, key, "ypYP"},
    {"flame", 8, fire, NULL},
    {"fireball", 8,
     "...rooo."
     "r.ooyyyo"
     ".royywwo"
     "r.ooyyyo"
     "...rooo.", NULL},
    {"arrow", 9,
     "ww.....W."
     ".nnnnnnWw"
     "ww.....W.", NULL},
    {"bolt", -3,
     ".bb"
     "bcc"
     "bcw"
     "bcw"
     "bcc"
     ".bb", NULL},
    {"swoosh", 10,
     "..Www....."
     "....www..."
     ".....www.."
     "......www."
     "......cww."
     ".......www"
     ".......cww"
     ".......cww"
     ".......www"
     "......cww."
     "......www."
     ".....www.."
     "....www..."
     "..Www.....", NULL},
    {"smoke", -6,
     "....WW"
     ".WW.Ww"
     "WwwW.."
     "Www..."
     ".W...."
     ".W...."
     "WwW..."
     "WwwW.W"
     ".WW.Ww"
     "....WW", NULL},
    {"alarm", -1,
     "y"
     "y"
     "y"
     "y"
     "."
     "y", NULL},
    {0},
};
/* clang-format on */
