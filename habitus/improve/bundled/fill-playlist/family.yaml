name: fill-playlist
goal: Add a song on Spotify to one of the user's playlists, and change nothing else.
axes: [the song and its artist, the playlist, the wording]
anchor: {world: fillplaylist_1}
held_out:
- {world: fillplaylist_2}
- {world: fillplaylist_3}
- {world: fillplaylist_4}
- {world: fillplaylist_5}
- {world: fillplaylist_6}
