#include "search/contain/channel.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <cstring>

namespace listcheck::detail {
namespace {

constexpr std::size_t kLongestMessage = std::size_t{256} << 20;

}  // namespace

bool Channel::send(std::string_view message) const {
  const auto length = static_cast<std::uint32_t>(message.size());
  std::string bytes(reinterpret_cast<const char*>(&length), sizeof length);
  bytes += message;
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t count = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

std::optional<std::string> Channel::receive() {
  std::optional<std::string> message = take_message();
  while (!message && read_more(true)) message = take_message();
  return message;
}

bool Channel::read_more(bool may_wait) {
  char block[16384];
  const ssize_t count = ::recv(socket_.get(), block, sizeof block, may_wait ? 0 : MSG_DONTWAIT);
  if (count > 0) unread_.append(block, static_cast<std::size_t>(count));
  return unread_.size() <= kLongestMessage &&
         (count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN)));
}

std::optional<std::string> Channel::take_message() {
  std::uint32_t length = 0;
  if (unread_.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, unread_.data(), sizeof length);
  if (unread_.size() - sizeof length < length) return std::nullopt;
  std::string message = unread_.substr(sizeof length, length);
  unread_.erase(0, sizeof length + length);
  return message;
}

}  // namespace listcheck::detail
