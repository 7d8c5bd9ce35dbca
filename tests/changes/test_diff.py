import gzip


def test_a_patch_has_no_secrets_binaries_or_memory_and_is_capped(repo, memory):
    repo.put("deploy.pem", "tracked key\n")
    repo.commit()
    memory.save("Gotchas", "in the memory")
    for name, content in {
        ".env": "hidden",
        "web/.env.local": "hidden",
        "deploy.pem": "hidden",
        "logo.png": b"\0hidden",
        "a.py": "API_TOKEN=hidden123\n",
        "b.py": "long line\n" * 90_000,
        "new.txt": "y" * 900_000,
    }.items():
        repo.put(name, content)
    memory.capture("why")
    (stored,) = repo.folder.glob(".local/patches/*.gz")
    patch = gzip.decompress(stored.read_bytes()).decode()
    assert not any(text in patch for text in ("hidden", "tracked key", "in the memory"))
    assert patch.count("truncated") == 2
    assert len(patch) < 2 * 256 * 1024 + 1000


def test_five_thousand_files_make_a_bounded_record(repo, memory):
    for n in range(5000):
        repo.put(f"gen/f{n}.txt", f"{n} " * 400)
    (record,) = memory.capture("generated")
    assert len(record.text) < 3000
    assert "4,900 more" in record.text
    assert len(memory.patch(record.id)) <= 4 * 2**20
    assert len(memory.brief()) < 2500
