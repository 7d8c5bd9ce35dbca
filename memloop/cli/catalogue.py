"""Every command, with its line of help. Each has a module of its name in `commands/`."""

GROUPS = {
    "daily use": {
        "save": "Add an entry, or a batch of them.",
        "recall": "Search all of the memory, best match first.",
        "history": "List, search, show, import or forget past sessions.",
        "brief": "Print exactly what a session is given at its start.",
        "view": "Write the memory as one HTML page, and open it.",
        "status": "Show sizes, counts and the budget used.",
    },
    "writing": {
        "checkpoint": "Add to your personal Checkpoint Log.",
        "done": "Turn a goal into a Completed entry.",
        "edit": "Reword an entry, keeping its id and author.",
        "pin": "Keep entries in every brief.",
        "unpin": "Let pinned entries take their turn again.",
        "compress": "Move what is past its limit to the archive.",
        "archive": "Move entries to the archive.",
        "merge": "Condense entries into one that points to them.",
        "retract": "Withdraw an entry that is wrong.",
        "move": "Change an entry's section or scope, or restore it from the archive.",
        "purge": "Erase an entry from every file, index and journal.",
        "undo": "Take back the last write.",
    },
    "reading": {
        "list": "List the live and contested entries, newest first.",
        "show": "Show one entry whole.",
        "trace": "Show an entry's history, in both directions.",
        "related": "List an entry's neighbours, and why each is one.",
        "tags": "List the tags and anchored files, with counts.",
        "bundle": "Write a hand-over note.",
    },
    "reviewing": {
        "conflicts": "List the entries that contradict each other.",
        "stale": "List the entries whose code has changed or gone.",
        "confirm": "Record that entries are still true.",
    },
    "changes": {
        "capture": "Record the working tree's change, and why.",
        "changes": "List or search the change log, or sum up a branch.",
    },
    "upkeep": {
        "init": "Create the memory.",
        "doctor": "Check the install, the hooks and the files.",
        "config": "List, read or change settings.",
        "export": "Write everything as versioned JSON.",
        "import": "Restore a backup, or take over another tool's store.",
    },
    "connecting": {
        "setup": "Connect another host to this project's memory.",
        "serve": "Serve the memory over MCP on stdio.",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
