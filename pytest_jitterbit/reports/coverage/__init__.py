"""What the tests reached of the projects that they deployed."""
