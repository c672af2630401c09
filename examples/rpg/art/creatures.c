/* People and monsters. A name that ends in _back or _side is used when one faces that way. */
#include "art.h"

#include <stddef.h>

/* clang-format off */
static const char person[] =
    "...nn"
    ".nnnn"
    ".nnnn"
    "nnnsn"
    "nssss"
    ".sKss"
    ".sKss"
    "..sss"
    ".rrrr"
    "bbbbb"
    "sBbbb"
    ".NNNy"
    ".BBB."
    ".NN..";

static const char robed[] =
    "...WW"
    "..WWW"
    ".WWWW"
    ".Wsss"
    ".WKss"
    ".ssss"
    ".Wwww"
    "pPwww"
    "ppPww"
    "sppPw"
    ".pppp"
    ".pppp"
    "PPPPP";

static const char goblin[] =
    "......"
    "...NNN"
    "g.NNNN"
    "gggggg"
    ".ggyKg"
    "..gggg"
    "..gwKK"
    "...ggg"
    ".gnnnn"
    ".g.nnn"
    "...NNN"
    "...g.."
    "..gg..";

static const char skeleton[] =
    "..www"
    ".wwww"
    ".wwww"
    ".wKKw"
    ".wKrw"
    ".wwww"
    "..wKw"
    "...ww"
    ".WWWW"
    "w.KKw"
    "w.WWW"
    "...Ww"
    "..w.."
    ".ww..";

const Drawing creatures[] = {
    {"hero", -5, person, NULL},
    {"hero_back", -5,
     "...nn"
     ".nnnn"
     ".nnnn"
     "nnnnn"
     "nnnnn"
     ".nnnn"
     ".Nnnn"
     "..NNN"
     ".rrrr"
     "bbbbr"
     "sBbbb"
     ".NNNN"
     ".BBB."
     ".NN..", NULL},
    {"hero_side", 10,
     "...nnnn..."
     ".nnnnnnnn."
     ".nnnnnnnnn"
     "nnnnnsnsn."
     "nnnnsssss."
     ".nnssssKs."
     ".NnssssKs."
     "..Nsssss.."
     "rrrrrrrr.."
     "r.bbbbbb.."
     "..BBsbbb.."
     "..NNNNNy.."
     "...BBBB..."
     "...NNNNN..", NULL},
    {"elder", -5, robed, NULL},
    {"herbalist", -5, robed, "WowgpgPG"},
    {"smith", -5, person, "nkrNbOBN"},
    {"child", -5, person, "nyrwbrBR"},
    {"guard", -5, person, "narAbWBa"},
    {"slime", -6,
     "....ll"
     "..llll"
     ".lwlll"
     ".lllll"
     "llKlll"
     "llKlll"
     "gllllK"
     "gggggg"
     ".GGGGG", "lpgPGk"},
    {"boar", 14,
     "...NNNNN......"
     ".NNnnnnnNNN.N."
     "NnnnnnnnnnnNn."
     "nnnnnnnnnnnnn."
     "nnnnnnnnnnrnnw"
     "nnnnnnnnnnnnsw"
     "NnnnnnnnnnNwws"
     ".NNNNNNNNN...."
     ".NN.N..NN.N...", NULL},
    {"goblin", -6, goblin, NULL},
    {"chief", -6, goblin, "NrnAgG"},
    {"bat", -7,
     "P....p."
     "PP...pp"
     "PPP.prp"
     "PpPPppp"
     "PppPppw"
     "P.P.Ppp"
     "......p", NULL},
    {"skeleton", -5, skeleton, NULL},
    {"wraith", -5,
     "....B"
     "..BBb"
     ".Bbbb"
     ".BbKK"
     "BbKcK"
     "BbKKK"
     "Bbbbb"
     "cBbbb"
     "cBBbb"
     ".BBbb"
     ".BBBb"
     ".B.BB"
     "...B.", NULL},
    {"king", -7,
     "..y..y."
     "..yy.yy"
     "..yyyyr"
     "..wwwww"
     "..wKKww"
     "..wKcww"
     "...wwwK"
     ".PPPwKw"
     "PPpPPww"
     "PwPpYYY"
     "PwPppPy"
     "PPPppPP"
     "PPPpppp"
     ".P.PP.P", NULL},
    {0},
};
/* clang-format on */
