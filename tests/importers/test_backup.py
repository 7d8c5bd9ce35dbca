def test_the_users_own_backup_is_not_restored_into_the_teams_files(project):
    project.cli("save", "Conventions", "Be brief", "--user")
    project.cli("export", "--user", "../mine.json")
    assert "add --user" in project.refused("import", "../mine.json")
    assert project.json("import", "../mine.json", "--user")["unchanged"] == 1
