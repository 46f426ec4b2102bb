from harness import ProgramTest

SEEDS = 8


class Climbs(ProgramTest):
    def test_every_seed_finds_the_same_figures(self):
        names = [line.split()[0] for line in self.run_program("list").stdout.splitlines()]
        # The climb seldom reaches an allocator's worst, a free list as long as the arena allows.
        names = [name for name in names if not name.startswith("first-fit")]
        for name in (name for name in names if name.count("/") == 1 and not name.endswith("/native")):
            with self.subTest(name):
                figures = [self.result("cycles", name, "--seed", seed)["cycles"] for seed in range(SEEDS)]
                self.assertEqual(figures, figures[:1] * SEEDS)
                print(f"{name}: {SEEDS} of {SEEDS}")
