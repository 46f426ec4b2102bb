#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/file_descriptor.hpp"

namespace listcheck::detail {

// One end of the line between a child and its parent. It carries whole messages.
class Channel {
 public:
  Channel() = default;
  explicit Channel(FileDescriptor socket) : socket_(std::move(socket)) {}

  bool send(std::string_view message) const;
  // Waits. Nothing once the other end has gone.
  std::optional<std::string> receive();

 private:
  friend class Child;
  // Says whether the other end is still there.
  bool read_more(bool may_wait);
  std::optional<std::string> take_message();

  FileDescriptor socket_;
  std::string unread_;
};

}  // namespace listcheck::detail
