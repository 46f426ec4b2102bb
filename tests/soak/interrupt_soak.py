import interrupt_races_test as races


class Interrupts(races.SharedListsTest):
    def test_sound_lists_hold_with_every_operation_interrupting_every_other(self):
        self.use(races.LIST_OPERATIONS)
        self.result("check", self.describe(interrupt={"walks": True}), "--time", "2m")
