import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** A send step in progress. */
final class Sending {
  private record Attempt(long number, Plan.Sample sample, byte[] key, long due, int resends) {}

  private record Pause(long until, Attempt next) {}

  private final Application app;
  private final Plan.Step step;
  private final boolean obliged;
  private final Thread thread = Thread.currentThread();
  private final List<Header> headers = new ArrayList<>();

  // A step that resends lasts until each of its records is acked or given up.
  private final Queue<Pause> pauses =
      new PriorityBlockingQueue<>(1, Comparator.comparingLong(Pause::until));
  private final AtomicInteger open = new AtomicInteger();
  private int keyTurn;

  Sending(Application app, Plan.Step step, boolean obliged) {
    this.app = app;
    this.step = step;
    this.obliged = obliged;
    if (step.headers != null) {
      step.headers.forEach((key, value) -> headers.add(new RecordHeader(key, bytes(value))));
    }
  }

  void run() {
    long due = app.now();
    long before = 0;
    long end = step.duration == 0 ? Long.MAX_VALUE : due + step.duration;
    long left = step.count == 0 ? Long.MAX_VALUE : step.count;
    double rate = rate();
    while (obliged || !app.quitting) {
      long now = app.now();
      if (rate != rate()) {
        rate = rate();
        // Records become due at the new rate while send() blocks too.
        due = Math.max(app.rateSince, before + gap(rate, false));
      }
      long resendAt = pauses.isEmpty() ? Long.MAX_VALUE : pauses.element().until;
      boolean takesNew = left > 0 && now < end && (resendAt == Long.MAX_VALUE || !step.sync);
      if (now >= resendAt) {
        send(pauses.remove().next);
      } else if (takesNew && now >= due) {
        open.addAndGet(step.resend > 0 ? 1 : 0);
        send(first(rate > 0 ? due : now));
        left--;
        before = rate > 0 ? due : 0;
        due += gap(rate, step.poisson);
      } else if (takesNew) {
        LockSupport.parkNanos(Math.min(resendAt, Math.min(due, end)) - now);
      } else if (open.get() > 0) {
        LockSupport.parkNanos(resendAt - now);
      } else {
        break;
      }
    }
    double overdue = (Math.min(app.now(), end) - due) * rate / 1e9;
    app.unsent.addAndGet(Math.min(left, Math.max(0, (long) Math.ceil(overdue - 1e-3))));
  }

  private Attempt first(long due) {
    long number = app.nextNumber();
    Plan.Sample sample = step.nextSample();
    byte[] key = step.numberedKeys ? bytes(Long.toString(number)) : sample.key();
    if (step.keys != null) {
      key = bytes(step.keys.get(keyTurn++ % step.keys.size()));
    }
    return new Attempt(number, sample, key, due, 0);
  }

  private double rate() {
    return app.rate > 0 && !obliged ? app.rate : step.rate;
  }

  private static long gap(double rate, boolean poisson) {
    double gaps = poisson ? ThreadLocalRandom.current().nextExponential() : 1;
    return rate > 0 ? Math.round(gaps * 1e9 / rate) : 0;
  }

  private void send(Attempt attempt) {
    ProducerRecord<byte[], byte[]> record = compose(attempt);
    AtomicBoolean resolved = new AtomicBoolean();
    long called = app.now();
    long number = attempt.number;
    app.journal.add(
        new Application.Entry(
            "sent", called, attempt.due, number, attempt.resends, null, 0, null, null, null));
    Future<RecordMetadata> result = null;
    try {
      result =
          app.producer.send(
              record,
              (metadata, e) -> {
                told(attempt, metadata, e);
                resolve(attempt, resolved, e != null);
                app.run(step.callback, true);
                app.run(e == null ? null : step.onError, true);
                app.spend(app.plan.callbackTimes());
              });
    } catch (RuntimeException e) {
      app.note("refused", attempt.number, attempt.resends, null, e);
      resolve(attempt, resolved, false);
    }
    app.maxBlock.accumulateAndGet(app.now() - called, Math::max);
    if (step.sync && result != null) {
      try {
        result.get(step.timeout == null ? Long.MAX_VALUE : step.timeout, TimeUnit.NANOSECONDS);
      } catch (TimeoutException e) {
        app.note("returned", -1, 0, "get", e);
        resolve(attempt, resolved, true);
      } catch (ExecutionException | InterruptedException expected) {
        // The callback has noted it.
      }
    }
  }

  private void told(Attempt attempt, RecordMetadata m, Exception e) {
    if (e == null) {
      app.journal.add(
          new Application.Entry(
              "acked",
              app.now(),
              0,
              attempt.number,
              attempt.resends,
              m.topic(),
              m.partition(),
              null,
              null,
              null));
    } else {
      String kind = Thread.currentThread() == thread ? "refused" : "failed";
      app.note(kind, attempt.number, attempt.resends, null, e);
    }
  }

  private void resolve(Attempt attempt, AtomicBoolean resolved, boolean again) {
    if (step.resend == 0 || resolved.getAndSet(true)) {
      return;
    }
    if (again && attempt.resends < step.resend) {
      double pause = step.backoff * Math.pow(2, attempt.resends);
      Attempt next =
          new Attempt(
              attempt.number, attempt.sample, attempt.key, attempt.due, attempt.resends + 1);
      long longest = step.maxBackoff == 0 ? Long.MAX_VALUE / 2 : step.maxBackoff;
      pauses.add(new Pause(app.now() + (long) Math.min(pause, longest), next));
    } else {
      open.decrementAndGet();
    }
    LockSupport.unpark(thread);
  }

  /** A value is the record's number, a space, and the fill up to its size. */
  private ProducerRecord<byte[], byte[]> compose(Attempt attempt) {
    Plan.Sample sample = attempt.sample;
    byte[] number = bytes(Long.toString(attempt.number));
    byte[] value = new byte[Math.max(sample.size(), number.length)];
    System.arraycopy(number, 0, value, 0, number.length);
    if (value.length > number.length) {
      value[number.length] = ' ';
      System.arraycopy(
          sample.fill(), 0, value, number.length + 1, value.length - number.length - 1);
    }
    Long timestamp =
        step.timestamp == 0 ? null : System.currentTimeMillis() + step.timestamp / 1_000_000;
    return new ProducerRecord<>(step.topic, step.partition, timestamp, attempt.key, value, headers);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
