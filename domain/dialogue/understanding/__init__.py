"""What a message means, given what the bot last asked."""
