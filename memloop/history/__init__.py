"""Past sessions: recorded from the hosts' transcripts, and kept in `MEMLOOP_HOME`."""

from memloop.history.records import History
