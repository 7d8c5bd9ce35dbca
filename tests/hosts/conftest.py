import pytest


@pytest.fixture
def prepared(launcher, project, memory):
    """A memory too large for any brief, with the MCP extra installed while there is a network."""
    memory.save_batch(
        "## Gotchas\n"
        + "".join(f"- entry {n} {'漢' * 60}\n" for n in range(200))
        + "- the newest\n"
    )
    project.cli("serve", program=[launcher])
    return lambda host: project.cli("setup", host, program=[launcher])
