# What the bundled world is made of. Every person, artist and song is invented.
people:  # The first six are the users. Some last names occur twice, so that a look-up has to choose.
  [Mara Quill, Ivo Brandt, Nell Okafor, Omar Reyes, Tess Lund, Hugo Marsh,
   Ana Ruiz, Bea Ruiz, Leo Tanaka, Kit Tanaka, Priya Nair, Sam Dole]
roles: [landlord, dentist, neighbor, roommate, cousin, coach, tutor, gardener, barber, manager, plumber]
banks: [Chase, Wells Fargo, HSBC, Discover, Visa]
things:
  [kayak rental, concert tickets, groceries, firewood, taxi ride, bike repair, pizza, garden tools, ferry tickets,
   birthday cake, paint, parking, camping gear, movie night, flowers, water bill]
news:  # what to say: the word that the text cannot do without
  the bus is late: late
  the gate code has changed: code
  dinner is at seven: dinner
  the parcel has arrived: parcel
  the keys are under the mat: keys
  practice is cancelled: practice
  the car is ready: car
  I found the umbrella: umbrella
  the meeting moved to Monday: monday
  the soup is ready: soup
playlists: [Morning Run, Quiet Evenings, Road Trip, Kitchen Dance]
new_playlists: [Sunday Baking, Rainy Days, Harvest Supper, Desert Drive, Study Hour, Picnic Tunes]
projects: [Home, Work, Errands, Family]
locks: [garage, shed, locker, cellar]
songs:
  Velvet Harbor: [Paper Lanterns, Low Tide Letters, Copper Sky]
  The Glass Orchards: [Winter Pears, Slow Comet, Attic Light]
  Juno Vale: [Neon Meadow, Second Sunrise, Borrowed Maps]
  North Ferry Club: [Salt Window, Midnight Tram, Hollow Bells]
