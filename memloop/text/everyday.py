"""Words that turn up in any talk about software, however rare they are in one memory."""

from __future__ import annotations

_WORDS = frozenset(
    """about above actually add after again against all almost along already also always
    and another any anything are around ask away back bad because been before being below
    best better between big bit both break broken but call can cannot case change check
    chose clean code come could create current day default did different does doing don
    done down each easy either else end enough even ever every everything fail few file
    find fine first fix for found from full get give going good got great had happen has
    have help here how inside instead into issue its just keep kind know last later least
    leave left less let like line little long look lot made make many may maybe mean might
    more most move much must name need never new next nice non not nothing now off okay
    old once one only onto open other our out over own part people per please pretty
    probably problem put quick quite rather read real really reason remove right run same
    say see seem set should show side simple since small some something start still stop
    stuff such sure take tell than thank that the their them then there these they thing
    think this those though through time today too try turn two under until update use
    very via want was way well went were what when where whether which while who whole why
    will with within without won work would write wrong yeah yes yet you your""".split()
)
# What build tools and test runners print whatever went wrong, and the usual parts of paths.
BOILERPLATE = frozenset(
    """code command error errors err exit exited expect expected fail failed failure failures fatal
    file files found go home java js jsx lib line md ms no not pass passed py ran received rs run
    script src test tests ts tsx users usr util utils warn warning warnings""".split()
)


def is_everyday(word: str) -> bool:
    """`word` is in lower case."""
    if word in _WORDS:
        return True
    for ending in ("s", "ed", "d", "ing"):
        bare = word.removesuffix(ending)
        if bare != word and not _WORDS.isdisjoint((bare, bare + "e", bare[:-1])):
            return True
    return False
