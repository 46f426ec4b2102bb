#pragma once

#include <functional>
#include <listcheck/detail/subject_spec.hpp>
#include <optional>
#include <span>
#include <string>

#include "models/step.hpp"

namespace listcheck::detail {

inline constexpr std::string_view kSpareLabel = "unshrunk";

// One subject's folder of traces. A file is named by its content, so runs that share a folder never collide.
class Corpus {
 public:
  // `name` may have slashes, but never leads out of `root`.
  Corpus(const std::string& root, std::string_view name, const SubjectSpec& subject);
  // A descriptor's, with the folders that it had under other paths. Those are only read.
  static Corpus of_descriptor(const std::string& root, const std::string& path, const SubjectSpec& subject);

  const std::string& folder() const { return folder_; }

  // The paths of its .trace files, the smallest first, with its former folders'. Folders within it are other
  // subjects'.
  std::vector<std::string> files() const;

  // Calls `visit` with each trace until it gives false. A damaged file goes to `complain`, and stays.
  void for_each(const std::function<bool(const std::string& path, const Steps& steps)>& visit,
                const std::function<void(const std::string& message)>& complain) const;

  // Gives the path: "LABEL-DIGEST.trace", or without a label "DIGEST.trace". It never writes over a file.
  // Throws SystemError.
  std::string save(std::span<const Step> steps, std::string_view label = {}) const;
  // Saves a failure as "unshrunk", so that a kill while it is shrunk does not lose it. Empty if it cannot.
  std::string save_spare(std::span<const Step> steps) const;

 private:
  std::string folder_;
  std::vector<std::string> former_folders_;
  const SubjectSpec& subject_;
};

// Of a corpus file that could not be read. Nothing if it is gone: another run may have merged it away.
std::optional<std::string> complaint_about(const std::string& path, const std::exception& error);

// The name of a descriptor's folder in the corpus at `root`, however its path is spelled: its own path from
// the folder that holds the corpus, with "_up" for each "..". If it is neither within that folder nor
// straight above it: its last folder and its name.
std::string corpus_name_of(const std::string& descriptor, const std::string& root);

}  // namespace listcheck::detail
