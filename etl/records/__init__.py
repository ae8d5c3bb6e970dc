"""What passes between the stages: extract makes a `Site` or a `Build`, transform a `Snapshot`."""
