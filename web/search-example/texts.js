// Aesop's fables, retold.

export const TEXTS = [
  [
    "The Lion and the Mouse",
    "A mouse ran over a sleeping lion and woke him. The lion caught her, but she begged so well that he let her go. When hunters tied him to a tree, she chewed through the ropes.",
  ],
  [
    "Belling the Cat",
    "The mice held a meeting about the cat. The youngest said that a bell on its neck would warn them all, and everyone cheered. Then an old one asked who would hang it there, and they went home in silence.",
  ],
  [
    "The Boy Who Cried Wolf",
    "A bored boy shouted that wolves were among the sheep. Twice the men came running and found nothing. When a wolf really came, nobody believed him.",
  ],
  [
    "The Tortoise and the Hare",
    "The hare thought that no one could run faster, so he slept by the road. The tortoise kept going, one foot after another, and won the race.",
  ],
  [
    "The Crow and the Pitcher",
    "A thirsty crow flew down to a jug, but could not reach the water. She brought stones and dropped them in until it rose to the top. Then she drank.",
  ],
  [
    "The Fox and the Grapes",
    "A fox saw ripe grapes hanging above his head. He jumped until his feet hurt, and gave up. He told the other foxes that sour fruit is bad for the teeth.",
  ],
  [
    "The Ant and the Grasshopper",
    "All summer the grasshopper sang while the ants carried grain. When snow fell, he had nothing to eat. They said that whoever sings in summer can dance in winter.",
  ],
  [
    "The Bundle of Sticks",
    "An old man whose children were always fighting gave them a bundle of sticks to break. None of them could. He untied it, and the smallest child broke them one by one.",
  ],
  [
    "The Wind and the Sun",
    "The wind and the sun argued over which was stronger. The wind blew at a woman on the road, and she held her coat tighter. The sun had a better idea: it shone, and she took the coat off.",
  ],
  [
    "The Dog and His Reflection",
    "A dog was carrying a good bone across a bridge when he saw another dog in the river. He snapped at it, and his own bone sank. He has gone hungry ever since.",
  ],
].map(([title, text], id) => ({ id, title, text }));
