"""Looking after a project: init, setting up hosts, status and the doctor."""
