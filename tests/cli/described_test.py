"""Whatever a descriptor says is used, refused, or named in the report."""

from programs import DescriptorTest

# Sets x to 1 where the slot is on the stack already, or with {answer} 0, forgets to.
CAREFUL = ("careful: ldx count; look: dex; bmi absent; cmp slots,x; bne look; ldx #{answer}; rts; "
           "absent: jsr free; ldx #0; rts")


class Misuse(DescriptorTest):
    def keys(self, **more):
        return {"ops": {"free": {"call": "careful", "tolerates": "free-node", **more}}}

    def test_ensures_failed_holds_after_tolerated_misuse(self):
        for more in ({}, {"failed": "x"}):
            keys = self.keys(ensures="x == 0", ensures_failed="x == 1", **more)
            self.pool("6502", more=CAREFUL.format(answer=1))
            self.assertEqual(self.passes(**keys)["assumptions"], [])
            self.pool("6502", more=CAREFUL.format(answer=0))
            self.fails("assertion", 3, "'ensures_failed'", **keys)

    def test_without_it_the_answer_is_said_to_be_unchecked(self):
        self.pool("6502", more=CAREFUL.format(answer=0))
        (assumption,) = self.passes(**self.keys(failed="x"))["assumptions"]
        self.assertIn("answers to misuse is unchecked", assumption)


class IdleKeys(DescriptorTest):
    def test_a_key_that_nothing_checks_is_named(self):
        self.pool("6502")
        lists = {"model": "lists", "ops": {"alloc": {"does": "push_back"}, "free": {"does": "remove"}}}
        for changes, says in (
            ({"nodes": {"next": "byte[$300 + node]"}}, r"'next' on line \d+ goes unused"),
            ({"nodes": {"prev": "byte[$300 + node]"}}, r"'prev' on line \d+ goes unused"),
            ({"nodes": {"value_bits": 4}}, "no operation is given a value"),
            ({"ops": {"free": {"ensures_failed": "0"}}}, "free has no 'failed', and is never refused"),
            ({"abi": "cc65", "ops": {"free": {"returns": "u8"}}}, "returns is unchecked"),
            ({"memory": {"zeroed": ["init..init + 3"]}}, "an image loads other bytes"),
            ({**lists, "lists": {"order": "descending"}}, "no operation does insert_sorted"),
            ({**lists, "lists": {"shape": "ring"}}, "'shape' on line"),
        ):
            with self.subTest(says):
                (assumption,) = self.passes(**changes)["assumptions"]
                self.assertRegex(assumption, says)
        self.assertEqual(self.passes(**lists)["assumptions"], [])

    def test_a_field_too_narrow_for_the_pool_is_named_though_the_search_stops_short(self):
        self.pool("6502")
        keys = {"ops": {"alloc": {"requires": "live < 3"}}}
        for mask, count in ((3, 1), (7, 0)):
            result = self.passes(nodes={"live_count": f"(4 - byte[count]) & {mask}"}, **keys)
            self.assertEqual(sum("gives at most 3" in each for each in result["assumptions"]), count)

    def test_a_value_that_is_passed_in_too_few_bits_is_named(self):
        self.pool("z80")
        for register, count in (("c", 1), ("bc", 0)):
            ops = {"alloc": {"does": "push_back", "set": {register: "value"}}, "free": {"does": "remove"}}
            result = self.passes(model="lists", nodes={"value_bits": 16}, ops=ops)
            self.assertEqual(sum("only 8 of the 16 bits" in each for each in result["assumptions"]), count)
