"""What passes between the stages: extract makes a `Site`, transform turns it into a `Snapshot`."""
