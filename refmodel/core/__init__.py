"""What every profile is said in: steps, observations, conditions and the tables of formats."""
