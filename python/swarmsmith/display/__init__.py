"""What every picture and printed table shares."""
