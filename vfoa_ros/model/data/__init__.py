"""The records that go into the model and come out of it."""
