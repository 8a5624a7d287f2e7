// Streams and events.
#include "emulator.h"

namespace emulator {

struct Event {
  Stream* stream = nullptr;
  unsigned long position = 0;
};

static bool isCurrent(Stream* stream) { return current->streams.count(stream); }
static unsigned long endOf(Stream& stream) { return stream.finished + stream.pending.size(); }

static Status finishUpTo(Stream& stream, unsigned long position) {
  DeviceTime timed;
  for (; stream.finished < position; stream.finished++) {
    if (!stream.device->fault) stream.pending.front()();
    stream.pending.pop_front();
  }
  return stream.device->fault;
}

// Every wait counts, even one that finds the work done: on a card, that is a matter of timing.
static Status afterWait(Status status) {
  count("waits");
  publishCounts();
  return status;
}

Status waitForAll(Device& device) {
  count("drains");
  for (Stream* stream : device.streams) finishUpTo(*stream, endOf(*stream));
  return afterWait(device.fault);
}

Status enqueue(Stream* stream, std::function<void()> work) {
  IN_HEALTHY_CONTEXT;
  if (!isCurrent(stream)) return INVALID_HANDLE;
  stream->trialResult = nullptr;
  stream->pending.push_back(std::move(work));
  return SUCCESS;
}

}  // namespace emulator

using namespace emulator;

API cuStreamCreate(Stream** stream, unsigned) {
  IN_HEALTHY_CONTEXT;
  *stream = new Stream{current};
  current->streams.insert(*stream);
  return SUCCESS;
}

API cuStreamSynchronize(Stream* stream) {
  IN_CONTEXT;
  return isCurrent(stream) ? afterWait(finishUpTo(*stream, endOf(*stream))) : INVALID_HANDLE;
}

API cuStreamDestroy_v2(Stream* stream) {
  IN_CONTEXT;
  if (!isCurrent(stream)) return INVALID_HANDLE;
  Status status = finishUpTo(*stream, endOf(*stream));
  current->streams.erase(stream);
  delete stream;
  return status;
}

API cuEventCreate(Event** event, unsigned) {
  IN_HEALTHY_CONTEXT;
  *event = new Event;
  return SUCCESS;
}

API cuEventRecord(Event* event, Stream* stream) {
  IN_HEALTHY_CONTEXT;
  if (!isCurrent(stream)) return INVALID_HANDLE;
  *event = {stream, endOf(*stream)};
  return SUCCESS;
}

API cuEventSynchronize(Event* event) {
  IN_HEALTHY_CONTEXT;
  return afterWait(
      isCurrent(event->stream) ? finishUpTo(*event->stream, event->position) : SUCCESS);
}

API cuEventDestroy_v2(Event* event) {
  IN_CONTEXT;
  delete event;
  return current->fault;
}
