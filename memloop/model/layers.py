"""The layers of a memory. Every file is in one, and this table says all that follows from that."""

from memloop.base import Record, Word


class Place(Word):
    """The folder that a layer lives in. Only a linked worktree has the first two apart."""

    TEAM = "the team's folder"
    OWN = "the personal folder"
    GIT = "a folder under .git"
    PROJECT = "the project's root"
    HOST = "Claude Code's folder for the project"


class Readers(Word):
    TEAM = "the team"
    USER = "this user"
    LATER = "those of the file that it waits to reach"


class Layer(Record):
    name: str
    place: Place
    prefix: str  # starts the name of each of its files
    readers: Readers
    git_may_see: bool
    has_spare_copy: bool
    height: int  # an entry's copy in a higher layer was written to overrule those below it


# fmt: off
#                name        place       prefix       readers        git    spare  height
TEAM     = Layer("team",     Place.TEAM, "",          Readers.TEAM,  True,  False, 0)
BRANCH   = Layer("branch",   Place.TEAM, "pending/",  Readers.TEAM,  True,  False, 1)
PRIVATE  = Layer("private",  Place.OWN,  ".private/", Readers.USER,  False, True,  2)
PERSONAL = Layer("personal", Place.OWN,  "",          Readers.USER,  False, True,  0)
LOCAL    = Layer("local",    Place.OWN,  ".local/",   Readers.USER,  False, False, 0)
HELD     = Layer("held",     Place.GIT,  ".held/",    Readers.LATER, False, False, 3)
# Sources are not the memory's own. People and hosts write them, and they are read in place.
RULES    = Layer("rules",    Place.PROJECT, ".rules/", Readers.TEAM, True,  False, 0)
OWN_RULES = Layer("own rules", Place.PROJECT, ".own-rules/", Readers.USER, False, False, 0)
AUTO     = Layer("auto",     Place.HOST, ".auto/",    Readers.USER,  False, False, 0)
# fmt: on

ALL = (TEAM, BRANCH, PRIVATE, PERSONAL, LOCAL, HELD)


SOURCES = (RULES, OWN_RULES, AUTO)
