"""What a memory is made of: entries, files, sections and settings, as types with their rules."""

from memloop.model.anchor import Anchor, Freshness, Verdict
from memloop.model.change import Change
from memloop.model.entry import CURRENT, STILL_TRUE, WITHDRAWN, Action, Entry, Event, Kind, Status
from memloop.model.files import FileRole, MemoryFile
from memloop.model.past import Passage, PastSession, Said
from memloop.model.results import Result, Results
from memloop.model.schema import FIXED_NAMES, Role, Schema, Section, section_key
