"""The steps of the training workflow in `project.yml`."""
