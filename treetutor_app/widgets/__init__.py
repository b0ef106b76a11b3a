"""What several pages show: controls, the sidebar, the player, tabs and charts."""
