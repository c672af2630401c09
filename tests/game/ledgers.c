#include "game/ledgers.h"

#include <stdio.h>

/* Round after round it notes a random dog and rank, waits with the note in hand, files it under
 * both, and forgets another dog. */
static const char ledger[] =
    "<prefab name='Ledger' extends='Book'>"
    "<var name='owed' type='map(ref:Actor, Note)'><item><set name='key' ref='.'/></item></var>"
    "<var name='by_rank' type='map(Rank, Note)'/><var name='last' type='Note'/>"
    "<set name='ranks' append='true'><item value='High'/></set>"
    "<graph><var name='note' type='Note'/>"
    "<node id='begin' type='event' name='begin_play'/>"
    "<node id='loop' type='for'><set name='last' value='200'/></node>"
    "<node id='all' type='find_all' class='Dog'/><node id='count' type='array_length'/>"
    "<node id='dice' type='call' name='random_int'/><node id='some' type='array_get'/>"
    "<node id='ranks' type='get' name='ranks'/><node id='rank' type='array_get'/>"
    "<node id='coin' type='call' name='random_int'><set name='max' value='2'/></node>"
    "<node id='made' type='make' of='Note'/><node id='keep' type='set' name='note'/>"
    "<node id='wait' type='delay'><set name='seconds' value='0.1'/></node>"
    "<node id='note' type='get' name='note'/><node id='parts' type='split'/>"
    "<node id='owe' type='map_add' name='owed'/><node id='file' type='map_add' name='by_rank'/>"
    "<node id='last' type='set' name='last'/><node id='forget' type='map_remove' name='owed'/>"
    "<wire from='all.result' to='count.array'/><wire from='count.length' to='dice.max'/>"
    "<wire from='all.result' to='some.array'/><wire from='dice.result' to='some.index'/>"
    "<wire from='ranks.value' to='rank.array'/><wire from='coin.result' to='rank.index'/>"
    "<wire from='some.item' to='made.who'/><wire from='rank.item' to='made.rank'/>"
    "<wire from='made.value' to='keep.value'/><wire from='note.value' to='parts.value'/>"
    "<wire from='parts.who' to='owe.key'/><wire from='note.value' to='owe.value'/>"
    "<wire from='parts.rank' to='file.key'/><wire from='note.value' to='file.value'/>"
    "<wire from='note.value' to='last.value'/><wire from='some.item' to='forget.key'/>"
    "<wire from='begin.then' to='loop.exec'/><wire from='loop.body' to='keep.exec'/>"
    "<wire from='keep.then' to='wait.exec'/><wire from='wait.then' to='owe.exec'/>"
    "<wire from='owe.then' to='file.exec'/><wire from='file.then' to='last.exec'/>"
    "<wire from='last.then' to='forget.exec'/></graph></prefab>";

void write_ledgers(Scratch *scratch, uint32_t variant) {
    static const char *const members[] = {"<member name='Low'/><member name='High' was='Top'/>",
                                          "<member name='Top' was='High'/><member name='Low'/>"};
    static const char *const extras[] = {
        "", "<var name='words' type='string[]'><item value='due'/></var>",
        "<var name='words' type='string[]'/><var name='sum' type='float' value='2.5'/>"};
    static const char *const names[] = {"name='Note' was='Slip'", "name='Slip' was='Note'"};
    const char *middle = variant & 2 ? "<member name='Middle'/>" : "";
    char text[512];
    snprintf(text, sizeof text, "<enum name='Rank'>%s%s</enum>", middle, members[variant & 1]);
    scratch_write(scratch, "Rank.enum", text);
    snprintf(
        text, sizeof text,
        "<struct %s>%s<var name='who' type='ref:Actor'/><var name='rank' type='Rank'/></struct>",
        names[variant >> 2 & 1], extras[variant / 16]);
    scratch_write(scratch, "Note.struct", text);
    snprintf(text, sizeof text,
             "<prefab name='Book'><var name='ranks' type='Rank[]'><item value='Low'/>"
             "<item value='%s'/></var></prefab>",
             *middle && variant & 8 ? "Middle" : "Low");
    scratch_write(scratch, "Book.prefab", text);
    scratch_write(scratch, "Ledger.prefab", ledger);
}
