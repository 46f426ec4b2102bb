#include "report/explain.hpp"

#include "report/diagnosis/diagnosis.hpp"
#include "report/text/picture_text.hpp"

namespace listcheck::detail {

void explain(Failure& failure, Sandbox& sandbox) {
  if (!failure.reproduced || failure.member == kDestructor) return;
  failure.picture = picture_text(sandbox, failure);
  if (failure.member.empty()) failure.diagnosis = diagnose(sandbox, failure);
}

}  // namespace listcheck::detail
