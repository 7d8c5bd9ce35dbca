def test_a_bundle_is_filtered_and_has_the_latest_checkpoints(memory):
    memory.save("Decisions", "cents", tags=["fees"])
    memory.save("Decisions", "unrelated")
    memory.checkpoint("fees half done", tags=["fees"])
    bundle = memory.bundle(tags=["fees"])
    assert "cents" in bundle
    assert "half done" in bundle
    assert "unrelated" not in bundle
