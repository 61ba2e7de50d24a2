"""Times contact beside ipc-toolkit."""
