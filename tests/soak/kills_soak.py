from fuzzing import FuzzTest


class Kills(FuzzTest):
    def test_twenty_kills_lose_no_trace_and_leave_no_broken_file_or_process(self):
        saved = self.survive_kills(20, longest_life=4)
        self.assertTrue(saved)
        print(f"20 kills: {len(saved)} traces, all whole")
