% The map of the hidden question.
road(oak, pine, 1.5).
road(pine, rowan, 2.5).
road(rowan, yew, 0.5).
