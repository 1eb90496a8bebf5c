"""Tests that need no torch. `npm run test:slow` trains for real."""
